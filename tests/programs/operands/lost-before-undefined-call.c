// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int other(void);

int main(void) {
  malloc(1);
  other();
}
