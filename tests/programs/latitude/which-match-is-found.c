// options: --property unreach-call
// verdict: unknown
// says: whether 'bsearch' finds another of several equal elements
#include "../common.h"
static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }
int main(void) {
  int values[] = {11, 12, 13}, key = 10;
  assert(bsearch(&key, values, 3, sizeof *values, by_tens) == values + 1);
}
