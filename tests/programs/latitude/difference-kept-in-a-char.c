// options: --property unreach-call
// verdict: unknown
// says: more than the sign of what 'strcmp' or one of its kin gives, at 
#include "../common.h"
int main(void) {
  char a[] = "a", b[] = "b";
  const signed char order = memcmp(a, b, 1);
  assert(order != 0);
}
