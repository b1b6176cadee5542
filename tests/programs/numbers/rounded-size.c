// verdict: true
#include <stdlib.h>
#include <string.h>
int __VERIFIER_nondet_int(void);
int main(void) {
  size_t size = 13, count = __VERIFIER_nondet_int() & 1023;
  while (size & 7) size++;
  char *all = malloc(size * count);
  for (size_t i = 0; all && i < count; i++) memset(all + i * size, 0, 13);
  free(all);
}
