// verdict: unknown
// says: by another name in no defined order
#include "../common.h"
static void change(int *p, int i) { if (i >= 0 && i < 99) p[i] = p[77]++; }
int main(void) {
  int x[99] = {0};
  change(x, any());
}
