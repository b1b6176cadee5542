// options: --property memcleanup --malloc-never-fails
// verdict: false(valid-memcleanup)
#include "../common.h"

int main(void) {
  struct node* x = push(0);
  if (any()) exit(1);
  free(x);
}
