// options: --property unreach-call
// verdict: unknown
// says: more than the sign of what 'strcmp' or one of its kin gives, at 
#include "../common.h"
int main(void) {
  char a[] = "a", b[] = "b";
  assert(strcmp(a, b) == -1);
}
