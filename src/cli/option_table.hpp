// The one table of commands and options.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.hpp"
#include "cli/usage.hpp"

namespace cairn::cli {

struct UsedCommand {
  CLI::App* command = nullptr;
  std::vector<std::string>* after_dashes = nullptr;  ///< where the words after `--` go
};

/// Only the command of that name gets its options: declaring all of them would take longer than a small query.
UsedCommand declare_commands(CLI::App& app, std::string_view name, Options& options);

}  // namespace cairn::cli
