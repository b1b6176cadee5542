// options: --malloc-never-fails
// verdict: false(valid-free)
#include "../common.h"

int main(void) {
  struct node* x = push(0);
  if (any() == 123456) free(x);
  free(x);
}
