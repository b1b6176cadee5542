// Removes parameters that say nothing. The grammar derives the same heaps afterwards.
#pragma once

#include "infer/grammar.hpp"

namespace cairn::infer {

/// Turns the empty cases into clauses, which come first. Then drops each parameter that equals another, or nil, in
/// every call or in every head.
void drop_redundant_parameters(Grammar& grammar);

}  // namespace cairn::infer
