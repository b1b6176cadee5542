// options: --property unreach-call
// verdict: true
#include "../common.h"
#include <stdatomic.h>
static atomic_uint product = 1;
int main(void) {
  for (unsigned i = 0; i < 40; i++) {
    unsigned old = product;
    while (!atomic_compare_exchange_weak(&product, &old, old * old % 1009 + i)) continue;
  }
  assert(product != 0);
}
