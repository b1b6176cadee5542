// options: --malloc-never-fails
// verdict: false(valid-free)
// today: unknown
#include "../common.h"
int main(void) {
  char *block = malloc(8), local[8];
  if (local < block) free(block);
  free(block);
}
