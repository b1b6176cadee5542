// The options of `analyze`.
#pragma once

#include <optional>

#include "cli/options/common_options.hpp"

namespace cairn::cli {

struct AnalyzeOptions : CommonOptions {
  std::vector<std::string> sources;  ///< of one program; the first is its input
  std::vector<std::string> compiler_flags;
  std::string root;  ///< for Attestor's settings

  // The question.
  std::string property;
  std::vector<std::string> ltl;
  std::string entry;
  bool each = false;
  std::optional<std::vector<std::string>> exports;  ///< of the file of a build that is asked about as a module
  std::string assumed;                              ///< a file of contracts
  std::string driver;
  std::string definitions;
  std::string precondition;
  std::vector<std::string> samples;  ///< from which the precondition is inferred

  // What the program means.
  std::string rules;
  bool malloc_may_fail = false;
  bool malloc_never_fails = false;

  // Evidence.
  std::string harness;
  std::string witness;  ///< a directory
  std::string invariants;
  std::string contracts;

  // Results of earlier runs.
  std::string cache;
  bool no_cache = false;

  // For those who follow the analysis.
  std::string domain;
  int trace = 0;
  unsigned audit = 0;
  bool print_ir = false;
};

/// Whether nothing is asked that needs an entry function.
bool may_be_module(const AnalyzeOptions& options);

/// Lets the options mean the same files after the process has changed its directory. The sources are left as they are.
void make_paths_absolute(AnalyzeOptions& options);

}  // namespace cairn::cli
