// verdict: true
#include "../common.h"
static int sum(const int *values, int count) { return count > 0 ? values[0] + values[count - 1] : 0; }
int main(void) {
  while (any()) printf("%d\n", sum((const int[]){1, 2, 3}, 3) + sum(&(const int){4}, 1));
}
