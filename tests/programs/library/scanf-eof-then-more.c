// options: --malloc-never-fails
// verdict: true
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *p = malloc(4);
  if (getchar() == EOF) free(p);
  else { free(p); return 0; }
  if (getchar() != EOF) free(p);
}
