// The skeleton of a state at a checkpoint: all that two states must have in common to be joined. The rest are its
// integers, what its parts and elements may be, and which fields of plain data it has.
#pragma once

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

/// One of a state's terms.
struct Slot {
  Term* term;
  Range limits;
  int64_t unit = 0;  ///< as in Pairing
  VariableName name = kNone;
};

/// In an order that depends on the skeleton and the fields only.
std::vector<Slot> slots_of(State& state, const Subject& subject);

/// Spells out the terms that are constant, joins fields of zeros, and drops what only lasts between checkpoints.
void simplify(State& state);
/// Forgets the symbols that no term needs, and names the others. Unless it is to stay `whole`, the state also loses the
/// fields that say nothing.
void project(State& state, const Subject& subject, bool whole);

enum class Detail : uint8_t {
  open,    ///< The parts are open, and so must be equal.
  shape,   ///< The parts are closed.
  fields,  ///< Also which fields there are.
  all      ///< Nothing is left to a join.
};

/// The objects must be renumbered, and the state projected.
void append_skeleton(const State& state, const Subject& subject, const Shapes& shapes, const Precision& precision,
                     Detail detail, Words& key);

/// Whether the cell is exactly one of its record.
inline bool is_typed(const Object& cell, const program::Program& program) {
  return cell.record != kNone && cell.size() == program.records[cell.record].size;
}

/// Whether the cell is an array of at most so many elements, which are no letters.
inline bool is_table(const Object& cell, uint32_t most) {
  return cell.stride > 1 && cell.size() > cell.stride && cell.size() <= uint64_t{most} * cell.stride;
}

}  // namespace cairn::analysis
