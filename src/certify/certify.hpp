// The proof checker. It does no search, and shares no code with the provers. docs/certificates.md lists what it trusts.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "proof/proof.hpp"
#include "support/budget.hpp"

namespace cairn::certify {

class Goal;
/// Is shown each goal, with its lemma and the step that is about to be applied to it.
using Onlooker = std::function<void(uint32_t lemma, const Goal&, const proof::Step&)>;

/// Nothing if `proof` proves that `left` entails `right`, and otherwise its first flaw.
/// Gives up (GiveUp) if Z3 does not settle a side condition.
std::optional<std::string> find_flaw(const Definitions& definitions, const Formula& left, const Formula& right,
                                     const proof::Proof& proof, Budget& budget, const Onlooker& onlooker = {});

}  // namespace cairn::certify
