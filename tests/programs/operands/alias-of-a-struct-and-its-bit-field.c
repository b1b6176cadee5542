// options: --property unreach-call
// verdict: unknown
// says: by another name
#include "../common.h"
struct bits { int low : 3, high : 3; };
int main(void) {
  struct bits one = {0, 0}, *p = &one, *q = &one;
  *p = (struct bits){1, q->high++};
  assert(one.high == 0);
}
