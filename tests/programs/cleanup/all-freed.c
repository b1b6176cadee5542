// options: --property memcleanup --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  while (any()) free(push(0));
}
