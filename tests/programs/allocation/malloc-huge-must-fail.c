// verdict: true
#include <stdlib.h>
#include <stdint.h>
int main(void) {
  void *p = malloc(SIZE_MAX);
  if (!p) return 0;
  return 1;
}
