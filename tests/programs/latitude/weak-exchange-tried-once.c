// options: --property unreach-call
// verdict: unknown
// says: whether a weak compare-exchange fails for no reason
#include "../common.h"
#include <stdatomic.h>
int main(void) {
  atomic_int lock = 0;
  int expected = 0;
  assert(atomic_compare_exchange_weak(&lock, &expected, 1));
}
