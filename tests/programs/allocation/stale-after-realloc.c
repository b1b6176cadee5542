// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  int *a = malloc(8), *b = realloc(a, 16);
  *a = 1;
}
