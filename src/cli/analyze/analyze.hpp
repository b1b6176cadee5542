// The kinds of input that `analyze` takes.
#pragma once

#include "cli/analyze/analyze_options.hpp"
#include "cli/session/session.hpp"

namespace cairn::cli {

/// One program, which is compiled within the limits of its first question. Without an entry function it is a module.
void analyze_program(Results& results, const AnalyzeOptions& options, const std::string& label);

/// Each function that the C files export.
void analyze_module(Results& results, const AnalyzeOptions& options);

/// One of SV-COMP's tasks, which is the input of `results`.
void analyze_task_definition(Results& results, AnalyzeOptions options);

/// The sources of a compilation database. Returns the exit status.
int analyze_build(AnalyzeOptions options);

}  // namespace cairn::cli
