// options: --malloc-never-fails
// verdict: false(valid-memtrack)
// today: unknown
#include "../common.h"

int main(void) {
  static union {
    void* p;
    char c;
  } u;
  u.p = malloc(1);
  u.c = 1;
}
