// verdict: unknown
// says: by another name in no defined order
#include "../common.h"
static void change(int *p, char *q) { *p += q[2]++; }
int main(void) {
  int x = 0;
  change(&x, (char *)&x);
}
