// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include <stdlib.h>
int main(void) {
  int *p = malloc(sizeof *p);
  *p = 1;
  free(p);
}
