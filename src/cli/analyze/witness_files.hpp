// `analyze --witness DIR`.
#pragma once

#include "analysis/safety/result.hpp"
#include "cli/analyze/analyze_options.hpp"
#include "cli/options/declarations.hpp"
#include "report/report.hpp"

namespace cairn::cli {

/// Those that the directory may get. None if it is empty.
void name_witness_files(const std::string& directory, NamedFiles& files);

/// Removes the witnesses of an earlier run, which a validator would take for this one's. Throws InputError unless the
/// program is one C file.
void prepare_witness_directory(const AnalyzeOptions& options);

/// For a result with a faulty run. The report says what was written. Throws InputError.
void write_witnesses(const AnalyzeOptions& options, const program::Program& program, const analysis::Result& result,
                     report::Report& report, Budget& budget);

}  // namespace cairn::cli
