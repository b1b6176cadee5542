// options: --property unreach-call --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  struct node* x = 0;
  while (any()) x = push(x);
  for (struct node* n = x; n; n = n->next) n->data = 7;
  for (; x; x = x->next) assert(x->data == 7);
}
