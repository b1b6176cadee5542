// options: --property unreach-call
// verdict: unknown
// says: by another name
#include "../common.h"
struct bits { int low : 3, high : 3; };
int main(void) {
  static struct bits one, others[2];
  struct bits *p = &one, *q = &one;
  *p = others[q->high++];
  assert(one.high == 0);
}
