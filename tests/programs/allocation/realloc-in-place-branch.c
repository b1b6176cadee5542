// options: --malloc-never-fails
// verdict: false(valid-free)
#include <stdlib.h>
int main(void) {
  char *old = malloc(16), *new = realloc(old, 8);
  if (!new) abort();
  if (new == old) free(old);
  free(new);
}
