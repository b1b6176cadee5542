// The command line.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/budget.hpp"
#include "viper/verifier.hpp"

namespace cairn::cli {

struct Options {
  std::string command;
  std::string definitions;          ///< the file that comes before the inputs, for commands that have one
  std::vector<std::string> inputs;  ///< Each gives results of its own.

  std::optional<std::string> some;
  std::optional<std::string> every;
  std::string property;
  std::optional<std::string> predicate;
  std::optional<std::string> formula;
  std::string format;
  std::string output;
  std::string dot;
  std::string html;
  std::string sarif;
  std::string proof;
  bool partial = false;
  bool explain = false;
  bool segments = false;

  std::vector<std::string> program_arguments;
  std::string record;
  std::string places = "calls";
  uint32_t most_snapshots = 0;
  std::string failure;
  std::string print_flags;
  std::vector<std::string> ignored_fields;

  std::vector<std::string> sources;  ///< of one program; the first is its input
  std::vector<std::string> compiler_flags;
  std::string entry;
  std::string driver;
  std::string precondition;
  std::vector<std::string> samples;  ///< from which the precondition is inferred
  std::string domain;
  std::string root;
  std::vector<std::string> ltl;
  std::string harness;
  std::string invariants;
  int trace = 0;
  unsigned audit = 0;
  std::string rules;
  bool malloc_may_fail = false;
  bool malloc_never_fails = false;
  bool print_ir = false;

  viper::Settings viper;

  Limits limits;
  unsigned jobs = 1;
  bool stats = false;
  bool json = false;
};

/// Whether the name is that of one of SV-COMP's tasks.
bool is_task_definition(const std::string& path);

/// The options or, after help or a usage error was printed, the exit status. Throws LostOutput.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

}  // namespace cairn::cli
