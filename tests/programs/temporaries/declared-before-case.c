// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  switch (any()) {
    struct node n;
    default:
      for (n.data = 0; n.data < 3; n.data++) {
        if (n.data < 0) push(0);
      }
  }
}
