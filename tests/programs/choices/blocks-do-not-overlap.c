// options: --malloc-never-fails
// verdict: true
#include "../common.h"
static int overlap(const char *a, const char *b, size_t size) { return !(a + size <= b || b + size <= a); }
int main(void) {
  char *first = malloc(8), *second = malloc(8), local[8];
  if (overlap(first, second, 7) || overlap(local, second, 7)) free(first);
  free(first), free(second);
}
