// options: --malloc-never-fails
// verdict: false(valid-free)
#include "../common.h"
int main(void) {
  char *first = malloc(8), *second = malloc(8);
  if (second < first) free(first);
  free(first), free(second);
}
