// Finds an unfolding of a formula in a language.
#pragma once

#include "automata/engine.hpp"

namespace cairn::automata {

enum class Witness { any, smallest };

/// Runs the engine. A predicate that is not recursive but has very many states, such as a circuit with a state for each
/// input, is not tabulated: its rules take the place of its calls, where the caller's knowledge narrows them down.
std::optional<Derivation> find_unfolding(const Definitions& definitions, const Formula& formula, Language language,
                                         Witness witness, Budget& budget);

}  // namespace cairn::automata
