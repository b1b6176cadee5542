// Definitions with exactly the unfoldings in a language.
//
// Each reachable pair of a predicate and a state becomes a predicate, and each transition a rule (Jansen et al., ESOP
// 2017). Pairs that lead to no accepted unfolding are dropped, and pairs that no context tells apart are merged, as in
// the minimisation of deterministic tree automata.
#pragma once

#include "automata/engine.hpp"

namespace cairn::automata {

/// The first predicate of the result stands for the subject, and has its name.
Definitions refine(const Definitions& definitions, PredicateId subject, Language language, Budget& budget);

}  // namespace cairn::automata
