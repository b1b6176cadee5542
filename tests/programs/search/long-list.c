// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  struct node* x = 0;
  for (int i = 0; i < 500; i++) x = push(x);
  for (;;) {
    struct node* n = x->next;
    free(x);
    x = n;
  }
}
