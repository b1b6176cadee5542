// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"
int main(void) {
  int i = 0;
  int a[2] = {i++, i++};
  assert(a[0] + a[1] == 2);
}
