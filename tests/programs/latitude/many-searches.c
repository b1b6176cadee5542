// options: --property unreach-call
// verdict: true
#include "../common.h"
static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }
int main(void) {
  int values[200];
  for (int i = 0; i < 200; i++) values[i] = 10 * i;
  for (int i = 0; i < 200; i++) assert(bsearch(values + i, values, 200, sizeof *values, by_tens) == values + i);
}
