// verdict: true
#include "../common.h"
static void change(int *p, int *q) { *p = p == q ? 1 : (*q)++; }
int main(void) {
  int x = 0, y = 0;
  change(&x, any() ? &x : &y);
}
