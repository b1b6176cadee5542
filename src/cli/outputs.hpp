// Which files the outputs may replace. `write_file` also refuses any file that has turned out to be an input.
#pragma once

#include "cli/options.hpp"

namespace cairn::cli {

/// Why one of the outputs cannot be written, as far as the command line tells. Empty if all can.
std::string objection_to_outputs(const Options& options);

/// Lets the options mean the same files after the process has changed its directory. The sources are left as they are.
void make_paths_absolute(Options& options);

}  // namespace cairn::cli
