// options: --property unreach-call
// verdict: unknown
// says: whether two literals share their bytes
#include "../common.h"
int main(void) {
  const int *first = (const int[]){1, 2}, *second = &(const int){2};
  assert(first + 1 != second);
}
