// A faulty run as a compiler would report it.
#pragma once

#include "report/report.hpp"
#include "search/failure.hpp"

namespace cairn::report {

/// The first in full, and the others in short.
void add_failures(const program::Program& program, const search::Failure& first,
                  const std::vector<search::Failure>& others, Report& report);

/// Lists the values that the run read.
void add_inputs(const program::Program& program, const search::Failure& failure, Report& report);

/// As a literal of C.
std::string quoted_bytes(std::string_view bytes);

/// Where an input comes from, in the user's terms.
std::string source_of(const program::Program& program, const machine::Request& request);
/// What the run gets, or nothing if that is not worth a word.
std::string event_of(const program::Program& program, const machine::Input& input);

/// Where the block of a fault began, or where it ended.
struct BlockNote {
  const char* key;  ///< in JSON
  program::Place place;
  std::string message;
};
std::vector<BlockNote> notes_on_block(const program::Program& program, const search::Failure& failure);

/// The lines, indented. A long list loses its middle.
std::string abridged(const std::vector<std::string>& lines);

}  // namespace cairn::report
