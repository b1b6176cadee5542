// options: --property termination
// verdict: false(termination)
#include "../common.h"

void f(int n) {
  if (n) f(n);
}

int main(void) { f(any()); }
