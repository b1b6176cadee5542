// verdict: true
#include "../common.h"
struct result { _Bool found; int value; };
static struct result look(int key) { return (struct result){key > 3, key}; }
int main(void) {
  const struct result result = look(any());
  if (result.found) printf("%d\n", result.value);
}
