// options: --property unreach-call
// verdict: true
// today: unknown
#include "../common.h"
int main(void) {
  srand(7);
  int first = rand();
  srand(7);
  assert(rand() == first);
}
