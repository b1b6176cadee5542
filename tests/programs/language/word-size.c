// options: --malloc-never-fails -- -m32
// verdict: false(valid-deref)
#include <stdlib.h>
int main(void) {
  long long *wide = malloc(sizeof(long));
  *wide = 1;
  free(wide);
  return 0;
}
