// options: --property unreach-call
// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  struct {
    char c;
    short s;
  } x, y;
  x.c = x.s = 1;
  y = x;
  assert(!memcmp(&x, &y, sizeof x));
}
