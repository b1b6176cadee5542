// Checks that the cases of a certificate leave a tree of formulas no model (docs/certificates.md).
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "proof/certificate.hpp"
#include "tree/problem.hpp"

namespace cairn::certify {

/// Nothing if the entailment is proved, and otherwise the flaw.
using CaseChecker =
    std::function<std::optional<std::string>(const Definitions&, const Formula& left, const Formula& right)>;

/// The problem must be as its reader left it. `check_case` gets the entailment of each case in turn, and Z3 is asked
/// whether the cases are all that there are. Gives up (GiveUp) if it does not settle that.
std::optional<std::string> find_flaw_in_cases(tree::Problem& problem, const proof::Cases& cases, Budget& budget,
                                              const CaseChecker& check_case);

}  // namespace cairn::certify
