// The entry point: from a Viper file to what is wrong with it.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::viper {

struct Settings {
  bool assume_injectivity_on_inhale = false;
  bool respect_function_amounts = false;  ///< a function's precondition needs its amounts, not just positive ones
  bool parse_only = false;
  bool counterexamples = false;
  unsigned errors_per_member = 1;    ///< 0: all
  unsigned prover_milliseconds = 0;  ///< for one obligation, nominal: it becomes a count of steps; 0: the default
  unsigned threads = 1;
  std::vector<std::string> included;  ///< patterns with `*` for the members to verify; none: all
  std::vector<std::string> excluded;
};

/// An obligation that was not proved.
struct Failure {
  Diagnostic diagnostic;
  bool at_limit = false;  ///< The prover ran out of steps, so the obligation may well hold.
  std::vector<std::pair<std::string, std::string>> values;  ///< of variables and fields, on request
  /// The member's start, the turns that every failing path takes, and the part of a contract that is at fault.
  std::vector<Diagnostic> path;
};

struct MemberResult {
  std::string name;
  std::vector<Failure> failures;
  std::string unknown;  ///< why the member could not be verified to its end
};

struct Result {
  std::vector<Diagnostic> input_errors;  ///< of parsing, types or consistency; then nothing was verified
  std::vector<MemberResult> members;     ///< in source order
  uint64_t questions = 0;                ///< that Z3 was asked
};

Result verify(Source source, const Settings& settings, Budget& budget);

}  // namespace cairn::viper
