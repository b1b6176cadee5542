// The steps by which a grammar becomes more general. Each keeps all that the grammar derives.
#pragma once

#include <functional>

#include "infer/grammar.hpp"

namespace cairn::infer {

using Proposals = std::function<void(Grammar)>;

/// Makes one clause of two that differ in the subtrees they have, by giving the callees an empty case.
void propose_empty_cases(const Grammar& grammar, PredicateId id, const Proposals& propose, Budget& budget);

/// Replaces `source` by `target`. Where that has more parameters, the calls pass nil for an outward one and ignore an
/// inward one, and `source` must be an instance of it. A nonterminal of intact snapshots learns nothing from others.
void propose_merges(const Grammar& grammar, PredicateId source, PredicateId target, const Proposals& propose,
                    Budget& budget);

}  // namespace cairn::infer
