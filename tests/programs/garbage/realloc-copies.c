// options: --property unreach-call --malloc-never-fails
// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  int *p = malloc(4), copy;
  memcpy(&copy, p, 4);
  p = realloc(p, 8);
  assert(*p == copy);
}
