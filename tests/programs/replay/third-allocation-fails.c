// verdict: false(valid-free)
// replay: ERROR: AddressSanitizer
// says: "needs_failed_allocation":true
#include "../common.h"
int main(void) {
  puts("The library allocates too.");
  char *a = malloc(1), *b = strdup("b"), *c = calloc(1, 1), *d = malloc(2), *e = malloc(3);
  if (a && b && c && d && !e) free(d);
  free(a), free(b), free(c), free(d), free(e);
}
