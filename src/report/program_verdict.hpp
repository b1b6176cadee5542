// The verdict on a program: a faulty run as a compiler would report it, and the verdicts on loops.
#pragma once

#include "analysis/result.hpp"
#include "analysis/subject.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report program_verdict(const program::Program& program, analysis::Property property, const analysis::Result& result);

/// Lists the values that the run read.
void add_inputs(const program::Program& program, const analysis::Failure& failure, Report& report);

/// Where the block of a fault began, or where it ended.
struct BlockNote {
  const char* key;  ///< in JSON
  program::Place place;
  std::string message;
};
std::vector<BlockNote> notes_on_block(const program::Program& program, const analysis::Failure& failure);

std::string verdict_on(const analysis::Termination& loop);

/// The lines, indented. A long list loses its middle.
std::string abridged(const std::vector<std::string>& lines);

}  // namespace cairn::report
