// options: --malloc-never-fails
// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int w, h;
  if (scanf("%d %d", &w, &h) != 2 || w < 1 || h < 1) return 1;
  int size = w * h;
  if (size > 100) return 1;
  char *p = malloc(size);
  if (!p) return 1;
  p[0] = 1; p[size - 1] = 1;
  free(p);
}
