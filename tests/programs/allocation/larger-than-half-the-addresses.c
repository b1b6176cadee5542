// options: --rules sv-comp -- -m32
// verdict: true
#include <stdlib.h>
int main(void) {
  const unsigned count = (1U << 29) + 1;
  int *items = calloc(count, sizeof *items);
  const int last = items[count - 1];
  free(items);
  return last;
}
