// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include <stdio.h>
int main(void) {
  char buffer[16] = {0};
  int a, b;
  if (scanf("%d %d", &a, &b) != 2 || a < 0 || b < 0) return 1;
  int end = a + b;
  if (end < 16) buffer[end] = 1;
  return buffer[0];
}
