// options: --property termination --malloc-never-fails
// verdict: false(termination)
#include "../common.h"

int main(void) {
  for (struct node* x = push(0); x; x = x->next) x->next = push(0);
}
