// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

struct node* pick(void) {
  if (any()) return push(0);
  return push(0);
}

int main(void) {
  ({ pick(); })->data = 1;
  exit(0);
}
