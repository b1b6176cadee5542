// options: --malloc-never-fails
// verdict: false(valid-memtrack)
// today: unknown
#include "../common.h"

int main(void) {
  void** p = (struct { void* a[1]; }){{malloc(1)}}.a;
  exit(0);
}
