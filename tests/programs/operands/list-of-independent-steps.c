// options: --property unreach-call
// verdict: true
#include "../common.h"
struct nest { int tag; int rest[2]; };
int main(void) {
  int x = 0, y = 5, *p = &x, *q = &y;
  struct nest n = {7, {(*p)++, (*q)++}};
  assert(n.tag == 7 && n.rest[0] == 0 && n.rest[1] == 5 && x == 1);
}
