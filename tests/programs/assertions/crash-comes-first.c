// options: --property unreach-call
// verdict: unknown
#include "../common.h"

int main(void) {
  struct node* x = 0;
  if (any()) x->data = 1;
}
