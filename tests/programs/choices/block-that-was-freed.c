// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../common.h"
int main(void) {
  char *first = malloc(8);
  free(first);
  assert(malloc(8) != first);
}
