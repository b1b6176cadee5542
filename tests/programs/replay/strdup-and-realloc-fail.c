// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(void) {
  char *copy = strdup("text"), *block = malloc(1), *larger = block ? realloc(block, 100) : NULL;
  if (!copy && block && !larger) block[1] = 0;
  free(copy), free(larger ? larger : block);
}
