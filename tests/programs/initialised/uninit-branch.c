// options: --property initialised
// verdict: false(valid-init)
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *p = malloc(sizeof *p);
  if (!p) return 1;
  if (*p > 0) puts("positive");
  free(p);
}
