// Tries preconditions and precisions for one function, until a proof succeeds.
#pragma once

#include "contracts/modules/module_analysis.hpp"

namespace cairn::contracts {

FunctionResult find_contract(const Subjects& subjects, const Assessment& assessment, const analysis::Subject& subject,
                             Budget& budget);

}  // namespace cairn::contracts
