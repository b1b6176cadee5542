// options: --property termination
// verdict: false(termination)
#include "../common.h"

int main(void) {
  struct node x, y;
  while (x.data != y.data) {
    struct node z, w;
    x = z, y = w;
  }
}
