// Decides entailments between points-to atoms and acyclic list segments (segment_cases.hpp).
#pragma once

#include <optional>
#include <variant>

#include "logic/heap.hpp"
#include "proof/proof.hpp"
#include "support/budget.hpp"

namespace cairn::solver {

/// A proof, or a heap with no cell to spare that `match` has rejected for the right side. Nothing if the problem is
/// outside the fragment. Parts of the problem that share no variable are proved apart.
std::optional<std::variant<proof::Proof, Heap>> decide_segments(const Definitions& definitions, const Formula& left,
                                                                const Formula& right, Budget& budget);

}  // namespace cairn::solver
