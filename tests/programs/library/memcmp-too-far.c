// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  char a[2] = "a", b[2] = "b";
  return memcmp(a, b, 3);
}
