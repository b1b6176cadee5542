// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  union {
    struct node* p;
    uintptr_t u;
  } v = {push(0)};
  while (any()) v.u ^= 1;
  v.u &= ~1ul;
  free(v.p);
}
