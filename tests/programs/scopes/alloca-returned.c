// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"

int* f(void) {
  int* p = __builtin_alloca(4);
  *p = 1;
  return p;
}

int main(void) { return *f(); }
