// options: --property termination --malloc-never-fails
// verdict: false(termination)
#include "../common.h"

int main(void) {
  struct node* x = 0;
  while (any()) x = push(x);
}
