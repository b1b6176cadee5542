// verdict: unknown
// says: by another name in no defined order
#include "../common.h"
static void change(int *p, int *q) { *p = (*q)++; }
int main(void) {
  int x = 0;
  change(&x, &x);
}
