// options: --property no-overflow
// verdict: false(no-overflow)
// replay: signed integer overflow
#include "../common.h"
int main(void) {
  int n = any();
  return n > 0 && n < 50000 ? n * n : 0;
}
