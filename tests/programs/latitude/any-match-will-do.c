// options: --property unreach-call
// verdict: true
#include "../common.h"
static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }
int main(void) {
  int values[] = {1, 11, 12, 13, 21}, key = 10;
  const int *found = bsearch(&key, values, 5, sizeof *values, by_tens);
  assert(*found > 10 && *found < 20);
}
