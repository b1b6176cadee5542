// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  struct node* x = push(0);
  while (any()) {
  }
  exit(0);
}
