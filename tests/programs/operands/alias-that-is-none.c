// verdict: true
#include "../common.h"
static void change(int *p, int *q) { while (any() && *q < 9) p[(*q)++] = *p; }
int main(void) {
  int x[10] = {0};
  change(x, x + 9);
}
