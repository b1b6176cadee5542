// options: --property termination
// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  struct node x, y;
  while (x.data != y.data) {
    struct node z;
    x = y = z;
  }
}
