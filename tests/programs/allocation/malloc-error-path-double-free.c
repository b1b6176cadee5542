// verdict: false(valid-free)
// replay: ERROR: AddressSanitizer
#include <stdlib.h>
int main(void) {
  char *a = malloc(8), *b = malloc(8);
  if (!b) free(a);
  free(a); free(b);
}
