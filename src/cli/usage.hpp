// The commands and their options as data, from which the manual page and the completions are written.
#pragma once

#include <string>
#include <vector>

namespace cairn::cli {

inline constexpr const char* kSummary =
    "Cairn answers questions about pointer structures, with separation logic and automata.";

struct ArgumentUsage {
  std::vector<std::string> names;  ///< with their dashes; none for an operand
  /// What stands for the value, with `|` between alternatives. Words in lower case are meant literally. Empty for a
  /// flag.
  std::string value;
  std::string help;
  bool repeats = false;
};

struct CommandUsage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<ArgumentUsage> operands;
  std::vector<ArgumentUsage> options;
  bool takes_dashes = false;  ///< The words after `--` go to another program.
};

std::vector<CommandUsage> usage_of_commands();

}  // namespace cairn::cli
