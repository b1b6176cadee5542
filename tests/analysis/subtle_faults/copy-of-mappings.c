// property: memsafety
#include <sys/mman.h>
#include "common.h"
int main(void) {
  char *a[100], *b[100];
  for (int i = 0; i < 100; i++) {
    a[i] = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (a[i] == MAP_FAILED) exit(0);
  }
  memcpy(b, a, sizeof a);
  int k = N;
  if (k < 0 || k > 99) exit(0);
  munmap(a[k], 4096);
  exit(*b[k]);
}
