// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../common.h"

int main(void) {
  struct node* x = 0;
  while (any()) x = push(x);
  int n = 0;
  for (; x; x = x->next) assert(++n < 12);
}
