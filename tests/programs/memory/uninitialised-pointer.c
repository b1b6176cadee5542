// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  struct node* x;
  return x->data;
}
