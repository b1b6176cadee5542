// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include <stdlib.h>
int main(void) {
  int n = -1;
  char *p = malloc(n);
  p[0] = 1;
  free(p);
}
