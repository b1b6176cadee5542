// options: --property memcleanup --malloc-never-fails
// verdict: false(valid-memcleanup)
#include "../common.h"

int main(void) {
  static struct node* x;
  x = push(x);
}
