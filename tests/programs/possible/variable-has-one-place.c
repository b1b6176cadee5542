// options: --property unreach-call
// verdict: false(unreach-call)
// says: "line":10
#include <assert.h>
#include <stdlib.h>
int main(void) {
  const char *before = getenv("HOME");
  if (before != getenv("HOME")) return 0;
  if (!before || setenv("HOME", "new", 1) != 0) return 0;
  assert(before == getenv("HOME"));
}
