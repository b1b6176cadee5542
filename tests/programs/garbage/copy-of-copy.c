// options: --property unreach-call
// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  struct node x, y, z;
  y = x;
  z = y;
  assert(z.data == x.data);
}
