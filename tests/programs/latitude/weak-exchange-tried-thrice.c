// options: --property unreach-call
// verdict: unknown
// says: whether a weak compare-exchange fails for no reason
#include "../common.h"
#include <stdatomic.h>
int main(void) {
  atomic_int lock = 0;
  int expected = 0;
  for (int i = 0; i < 3 && !atomic_compare_exchange_weak(&lock, &expected, 1);) i++;
  assert(lock == 1);
}
