// options: --property unreach-call
// verdict: false(unreach-call)
#include <assert.h>
#include <stdio.h>
int main(void) {
  int width, height;
  if (scanf("%d %d", &width, &height) == 2) assert(width < 1000 || width != height || (width & (width - 1)) != 0);
}
