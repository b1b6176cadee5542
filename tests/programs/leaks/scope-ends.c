// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int main(void) {
  {
    struct node* x = push(0);
  }
  abort();
}
