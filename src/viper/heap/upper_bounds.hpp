// Bounds of an amount that hold for all values of some variables.
#pragma once

#include "viper/theory/reasoner.hpp"

namespace cairn::viper {

/// A term without the variables that is never below the amount. There is none if the variables do more than decide
/// between amounts, or decide between too many.
Term upper_bound(Reasoner& reasoner, Term amount, const TermList& variables);

}  // namespace cairn::viper
