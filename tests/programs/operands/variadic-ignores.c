// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

void ignore(int n, ...) {}

int main(void) {
  ignore(1, malloc(1));
  abort();
}
