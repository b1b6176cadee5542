// options: --property unreach-call
// verdict: false(unreach-call)
#include <stdio.h>
#include <assert.h>
int main(void) {
  int x;
  if (scanf("%d", &x) != 1 || x < 0) return 0;
  int y = x * 2;
  assert(y >= 0);
}
