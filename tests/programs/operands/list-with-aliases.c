// options: --property unreach-call
// verdict: unknown
// says: by another name
#include "../common.h"
struct pair { int first, second; };
static int first(int* p, int* q) { return (struct pair){(*p)++, *q}.second; }
int main(void) {
  int x = 0;
  assert(first(&x, &x) == 1);
}
