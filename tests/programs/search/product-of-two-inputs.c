// options: --property unreach-call
// verdict: false(unreach-call)
// replay: Assertion
#include "../common.h"
int main(void) {
  unsigned a = any(), b = any();
  assert(a * 2654435761U != 0xC0FFEE || b * 3 != (a ^ 77777));
}
