// options: --property unreach-call
// verdict: unknown
// says: initialiser list
#include "../common.h"
int main(void) {
  int i = 0;
  int a[2] = {i++, i++};
  assert(a[0] == 0);
}
