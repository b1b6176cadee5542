// options: --property termination
// verdict: true
#include "../common.h"

int main(void) {
  unsigned n = any();
  while (n--)
    for (int i = 0; i < 1000; i += 2) putchar(i);
}
