// The entry point: from a Viper file to what is wrong with it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::viper {

struct Settings {
  bool assume_injectivity_on_inhale = false;
  bool respect_function_amounts = false;  ///< a function's precondition needs its amounts, not just positive ones
  bool skip_termination = false;
  bool skip_havoc_by_name = false;  ///< a call of `___silicon_hack407_havoc_all_R` is like any other
  bool parse_only = false;
  bool counterexamples = false;
  unsigned errors_per_member = 1;       ///< 0: all
  unsigned prover_milliseconds = 2000;  ///< for one obligation, nominal: it becomes a count of steps; 0: no limit
  unsigned threads = 1;
  std::vector<std::string> included;  ///< patterns with `*` for the members to verify; none: all
  std::vector<std::string> excluded;
};

/// The way that a failing path takes at an `if` or a `while`.
struct Branch {
  Diagnostic place;  ///< of the condition, with a message that says how it came out
  std::string condition;
  bool holds = false;
};

/// An obligation that was not proved.
struct Failure {
  Diagnostic diagnostic;
  bool at_limit = false;         ///< The prover ran out of steps, so the obligation may well hold.
  Diagnostic cause;              ///< the conjunct or location that failed
  std::vector<Branch> branches;  ///< those that every failing path takes
  std::vector<std::pair<std::string, std::string>> values;  ///< of variables and fields, on request
};

struct MemberResult {
  std::string name;
  Diagnostic place;  ///< of its keyword and name
  std::vector<Failure> failures;
  std::string unknown;      ///< why the member could not be verified to its end
  bool remembered = false;  ///< It is the result of an earlier run.
};

struct Result {
  std::vector<Diagnostic> input_errors;  ///< of parsing, types or consistency; then nothing was verified
  std::vector<MemberResult> members;     ///< in source order
  uint64_t questions = 0;                ///< that Z3 was asked
};

class Memory;

/// For a file that is verified again and again, with the same settings.
struct Sequel {
  Memory* memory = nullptr;  ///< of the earlier runs
  /// Is told of each member as soon as it has its result, by one thread at a time. Those that are remembered come
  /// first.
  std::function<void(const MemberResult&)> observer;
};

Result verify(Source source, const Settings& settings, Budget& budget, const Sequel& sequel = {});

}  // namespace cairn::viper
