// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"
int main(void) {
  char a[] = "a", c[] = "c";
  assert(strcmp(a, c) == -1);
}
