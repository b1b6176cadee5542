// property: unreach-call
#include "common.h"
int main(void) {
  char b[4];
  uintptr_t n = U;
  if (n > (1UL << 60)) return 0;
  uintptr_t x = (uintptr_t)b - n;
  assert(x != 0);
  return 0;
}
