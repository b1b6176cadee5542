// options: --property termination
// verdict: true
#include "../common.h"
#include <stdatomic.h>
int main(void) {
  atomic_int count = any();
  int old = count;
  while (!atomic_compare_exchange_weak(&count, &old, 7)) continue;
}
