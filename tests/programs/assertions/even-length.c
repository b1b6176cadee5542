// options: --property unreach-call --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  struct node* x = 0;
  while (any()) x = push(push(x));
  for (; x; x = x->next->next) assert(x->next);
}
