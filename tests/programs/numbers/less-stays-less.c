// options: --property unreach-call
// verdict: true
#include <assert.h>
int __VERIFIER_nondet_int(void);
int main(void) {
  int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();
  if (a < b) assert(a < b && b != a);
}
