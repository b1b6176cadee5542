// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  static struct node* x;
  while (any()) x = push(x);
}
