// Cyclist's .defs files: `list { x = nil => list(x) | x->y' * list(y') => list(x) }`.
#pragma once

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

Document read_cyclist(const Source& source, Budget& budget);

/// Primed variables are existential, and the others are free.
Formula read_cyclist_formula(const Source& source, Document& document, Budget& budget);

}  // namespace cairn
