// options: --property termination
// verdict: false(termination)
#include "../common.h"

int main(void) {
  int n = any();
again:
  if (n == 3) goto again;
}
