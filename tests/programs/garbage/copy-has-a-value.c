// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"

int main(void) {
  struct node x, y = x;
  assert(y.data != 7 || x.data != 7);
}
