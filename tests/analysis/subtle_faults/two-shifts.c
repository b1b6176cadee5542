// property: unreach-call
#include "common.h"
int main(void) {
  unsigned long x = U;
  if (x < 1 || x > (1UL << 48)) return 0;
  unsigned long a = x * 4096 * 2;
  unsigned long b = a << 1, c = a << 2;
  assert(b == c);
  return 0;
}
