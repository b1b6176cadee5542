// options: --property unreach-call
// verdict: unknown
// says: initialiser list
#include "../common.h"
struct nest { int rows[2][1]; struct { int one; } inner; int last; };
int main(void) {
  int i = 0;
  struct nest n = {{{i++}, {7}}, {i++}, i++};
  assert(n.last == 2);
}
