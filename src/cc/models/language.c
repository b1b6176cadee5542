// What C leaves to the compiler and the machine. Only the lowering calls these.
#include "library.h"

/// Whether a weak compare-exchange fails although it has found the value that it expects. A proof counts these
/// failures, so that a loop which tries again is known to end.
_Bool __cairn_exchange_fails(void) {
  static cairn_number failures;
  if (__cairn_proving()) {
    if (failures == LLONG_MAX || EITHER()) return 0;
    failures = __cairn_any(failures + 1, LLONG_MAX);
    return 1;
  }
  return __cairn_fleeting_liberty("a weak compare-exchange fails for no reason");
}

/// Where a constant compound literal lies. That is decided once for all of them.
void* __cairn_place_literal(void* on_stack, void* among_constants) {
  static _Bool decided;
  static _Bool shared;
  if (!decided) shared = __cairn_liberty("a constant compound literal is kept with the string literals");
  decided = 1;
  return shared ? among_constants : on_stack;
}

/// The result of a comparison of strings that the compiler has worked out.
int __cairn_any_of_sign(ssize_t order) { return order_of(order > 0, order < 0); }

/// Stands before the elements of an initialiser list if one changes what another uses. Only Clang's order is at hand.
void __cairn_untried_order(void) {
  if (__cairn_liberty("the elements of an initialiser list are evaluated in another order"))
    __cairn_unsupported("an initialiser list whose elements change and use a variable in no defined order");
}
