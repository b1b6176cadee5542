// The kinds of input that `analyze` takes.
#pragma once

#include <cstdio>
#include <optional>

#include "cli/analyze/analyze_options.hpp"
#include "cli/session/session.hpp"
#include "program/interface.hpp"

namespace cairn::cli {

/// A line of `--trace`.
inline void print_trace(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

/// One program, which is compiled within the limits of its first question. Without an entry function it is a module.
void analyze_program(Results& results, const AnalyzeOptions& options, const std::string& label);

/// Each function that the C files export. They are compiled first, unless that has been done.
void analyze_module(Results& results, const AnalyzeOptions& options, std::optional<program::Module> compiled = {});

/// One of SV-COMP's tasks, which is the input of `results`.
void analyze_task_definition(Results& results, AnalyzeOptions options);

/// The sources of a compilation database. Returns the exit status.
int analyze_build(AnalyzeOptions options);

}  // namespace cairn::cli
