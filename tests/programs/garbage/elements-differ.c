// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"

int main(void) {
  int a[2], b[2];
  memcpy(b, a, sizeof a);
  assert(b[0] == a[1]);
}
