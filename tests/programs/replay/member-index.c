// options: -- -m32
// verdict: false(valid-deref)
// replay: out of bounds
#include "../common.h"
struct stack { int items[4]; int top; };
int main(void) {
  struct stack s = {0};
  if (any() == 9) s.items[any() & 4] = 1;
}
