// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int main(void) {
  push(0);
  *(volatile int*)0 = 1;
}
