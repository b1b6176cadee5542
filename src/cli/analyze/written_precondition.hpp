// `--defs` and `--pre`, which may use the program's structs and the library's predicates without declaring them.
#pragma once

#include "analysis/staging/input_builder.hpp"
#include "cli/analyze/analyze_options.hpp"

namespace cairn::cli {

/// Throws InputError.
analysis::Precondition read_precondition(const AnalyzeOptions& options, const program::Program& program,
                                         Budget& budget);

}  // namespace cairn::cli
