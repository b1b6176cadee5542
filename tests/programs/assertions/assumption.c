// options: --property unreach-call
// verdict: true
#include "../common.h"

void __VERIFIER_assume(int);

int main(void) {
  int n = any();
  __VERIFIER_assume(n > 4);
  assert(n != 2);
}
