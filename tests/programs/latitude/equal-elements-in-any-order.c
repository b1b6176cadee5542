// options: --property unreach-call
// verdict: unknown
// says: whether 'qsort' changes the order of equal elements
#include "../common.h"
static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }
int main(void) {
  int values[] = {11, 12};
  qsort(values, 2, sizeof *values, by_tens);
  assert(values[0] == 11);
}
