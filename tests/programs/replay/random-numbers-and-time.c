// options: --property unreach-call
// verdict: false(unreach-call)
// replay: Assertion
#include <time.h>
#include "../common.h"
float __VERIFIER_nondet_float(void);
_Bool __VERIFIER_nondet_bool(void);
static int is_pair(int a, int b) { return a == 3 && b == 4; }
int main(void) {
  srand(time(NULL));
  assert(!(rand() % 100 == 42 && time(NULL) % 60 == 59 && __VERIFIER_nondet_bool() && is_pair(any(), any()) &&
           __VERIFIER_nondet_float() > 0));
}
