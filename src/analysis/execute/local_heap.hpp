// Calls by summaries: the callee gets only the part of the heap that it can reach, with the objects that the rest
// also knows marked as shared (Rinetzky, Bauer, Reps, Sagiv, Wilhelm, POPL 2005).
#pragma once

#include "analysis/state/shapes.hpp"

namespace cairn::analysis {

struct Call {
  State rest;                    ///< the caller, with holes for the callee's objects
  std::vector<uint32_t> shared;  ///< the caller's numbers of the callee's `shared`
  State entry;
};

/// What a callee gets.
enum class Extent : uint8_t {
  arguments,  ///< the objects that they point to
  /// What only back pointers lead to stays with the caller, as long as the caller can still reach it: recursion down a
  /// tree with parent pointers then sees a subtree, and not the path above it.
  forwards,
  all
};

Call split_for_call(const State& caller, uint32_t function, const std::vector<Value>& registers,
                    const std::vector<bool>& globals, const Shapes& shapes, Extent extent);

/// Makes one of the caller's objects known to the callee: by its address alone, unless the callee has got it.
void share(const State& caller, uint32_t object, Call& call);

/// One case of a call, after its entry was closed.
struct Departure {
  CheckpointId entry;
  Numbers numbers;            ///< the caller's, with what this case assumes
  std::vector<Term> actuals;  ///< what the entry's integers are, in terms of those
};

/// The caller with the heap that the callee leaves, and the values that it returns. Nothing if the exit is for other
/// integers than those of this call.
std::optional<std::pair<State, std::vector<Value>>> rejoin(const Call& call, const Departure& departure, State exit);

}  // namespace cairn::analysis
