// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int main(void) {
  struct node* x = ({
    struct node* n = push(0);
    n;
  });
  x = 0;
  exit(0);
}
