// options: --malloc-never-fails -- -O2
// verdict: false(valid-free)
#include <stdlib.h>
int main(void) {
  char *volatile block = malloc(1);
#ifdef __OPTIMIZE__
  free(block);
#endif
  free(block);
  return 0;
}
