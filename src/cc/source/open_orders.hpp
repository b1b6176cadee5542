// The operands of most operators, of a call and of an initialiser list may be evaluated in any order.
#pragma once

#include "cc/source/marks.hpp"

namespace cairn::cc {

/// Where one of them calls a function and another calls one or reads memory, puts brackets around each such operand
/// (see program/orders.hpp). Marks an expression that changes a variable and uses it in another operand as undefined.
void mark_open_orders(Marks& marks, clang::Stmt*& body);

}  // namespace cairn::cc
