// options: --malloc-never-fails
// verdict: false(valid-free)
// says: "other_faults":[{
#include "../common.h"
int main(void) {
  char *block = malloc(4);
  if (any()) block[4] = 0;
  if (any()) free(block);
  free(block);
}
