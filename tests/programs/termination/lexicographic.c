// options: --property termination
// verdict: true
#include "../common.h"

int main(void) {
  int a = any(), b = any();
  while (a > 0)
    if (b > 0)
      b--;
    else
      a--, b = any();
}
