// Harrsh's .sid files, `list <= x1 -> y * list(y) ; list <= emp : {x1 = nil}`, and its .hrs files, which hold such
// definitions and an entailment.
#pragma once

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

Document read_harrsh_definitions(const Source& source, Budget& budget);
Document read_harrsh_query(const Source& source, Budget& budget);

/// x1, x2, ... are free, and all other variables are existential.
Formula read_harrsh_formula(const Source& source, Document& document, Budget& budget);

}  // namespace cairn
