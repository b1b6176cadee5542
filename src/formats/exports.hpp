// Formats that Cairn writes definitions in, and does not read them from.
// What a format cannot express is refused with an InputError that says why.
#pragma once

#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"

namespace cairn {

std::string write_viper_predicates(const Document& document);

/// Each of the `foldings`, a valid entailment whose right side is one call, becomes further rules.
std::string write_attestor_grammar(const Document& document, const std::vector<Query>& foldings, Budget& budget);

}  // namespace cairn
