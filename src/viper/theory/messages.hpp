// The wording of verification errors.
#pragma once

#include "viper/theory/reasoner.hpp"

namespace cairn::viper {

Failure describe(const Obligation& obligation, bool at_limit, const std::vector<Turn>& turns);

/// Turns the prover's names for references into `null`, `ref1`, `ref2`, ... The first entry, which goes, is null's.
void name_references(std::vector<std::pair<std::string, std::string>>& values);

}  // namespace cairn::viper
