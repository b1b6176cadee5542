// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../common.h"
static void *grow(void *block) { char note[4] = "abc"; puts(note); return reallocarray(block, 4, 4); }
int main(void) {
  char *old = malloc(8), *end = old + 4;
  assert((char *)grow(old) + 4 != end);
}
