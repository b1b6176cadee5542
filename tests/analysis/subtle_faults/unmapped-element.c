// property: memsafety
#include <sys/mman.h>
#include "common.h"
int main(void) {
  char* a[100];
  for (int i = 0; i < 100; i++) {
    a[i] = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (a[i] == MAP_FAILED) exit(0);
  }
  int k = N;
  if (k < 0 || k > 99) exit(0);
  char* p = a[k];
  while (N);
  munmap(p, 4096);
  int c = *a[k];
  exit(c);
}
