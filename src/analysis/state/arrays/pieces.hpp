// The whole content of a cell as one list: its fields, its segments, and the blanks between them.
#pragma once

#include "analysis/state/arrays/elements.hpp"
#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// Each begins where the one before ends. A field is a piece with no stride.
using Pieces = std::vector<Segment>;

Pieces pieces_of(const Object& cell);
/// Pieces at known offsets that are no part of an array become fields again.
void set_pieces(Object& cell, const Pieces& pieces);

/// Whether it is a run of whose elements some bytes may never have been written.
bool has_gaps(const Segment& piece, const Elements& elements);

}  // namespace cairn::analysis
