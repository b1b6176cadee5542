// verdict: false(valid-call)
#include <string.h>
int main(void) {
  int a[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  memcpy(a + 1, a, 7 * sizeof *a);
  return a[7] != 7;
}
