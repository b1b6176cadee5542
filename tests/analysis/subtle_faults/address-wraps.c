// property: memsafety
#include "common.h"
int main(void) {
  char b[16];
  size_t n = U;
  if (n > (1UL << 60)) return 0;
  uintptr_t end = (uintptr_t)b + 15, at = end - n;
  if (at > end) *(volatile int*)0 = 1;
  return 0;
}
