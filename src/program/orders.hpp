// Spells out the orders in which C may evaluate the operands of an expression.
//
// The compiler brackets each operand that calls a function or reads memory by `sequence` instructions. The code between
// them is cut into pieces, which are partly ordered: by the registers that they pass on, and by their order within one
// operand. Orders that differ only in pieces that do not conflict are alike (Mazurkiewicz, 1977), so one copy of the
// code is made for each way to orient the conflicts, and an input chooses among the copies. The first copy is the
// compiler's own, and keeps the brackets, from which a run learns whether the order did matter.
#pragma once

#include "program/program.hpp"

namespace cairn::program {

/// Before, the brackets have the roles `next` and `last`, and those of one expression have the same `offset`.
void spell_out_orders(Program& program);

}  // namespace cairn::program
