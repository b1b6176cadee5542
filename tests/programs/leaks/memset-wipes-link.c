// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int main(void) {
  struct node* x = push(push(0));
  memset(x, 0, sizeof *x);
  abort();
}
