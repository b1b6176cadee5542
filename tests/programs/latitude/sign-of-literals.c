// options: --property unreach-call
// verdict: true
#include "../common.h"
int main(void) {
  any();
  assert(strcmp("a", "c") < 0 && memcmp("b", "a", 1) > 0 && !__builtin_strncmp("ab", "ac", 1));
}
