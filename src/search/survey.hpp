// Looks for the faults of a program that its first ones hide. The search stops soon after a fault, and judges a run by
// the first block that it loses. So a report that is to be compared with another starts the search anew, with the known
// faults excused, until that finds no more.
#pragma once

#include "machine/executable.hpp"
#include "search/failure.hpp"

namespace cairn::search {

/// Adds to `others` the faults that neither they nor `first` stand for. At a limit, it keeps those that it has.
void add_hidden_failures(const program::Program& program, Property property, const Failure& first,
                         std::vector<Failure>& others, Budget& budget);

}  // namespace cairn::search
