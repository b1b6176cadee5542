// options: --property termination --malloc-never-fails
// verdict: false(termination)
#include "../common.h"

int main(void) {
  struct node* x = push(0);
  x->next = x;
  int length = 0;
  for (; x; x = x->next) length++;
}
