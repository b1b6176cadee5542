// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../common.h"
static int both(int ignored, const char *value) { return value != NULL; }
int main(void) {
  unsetenv("NAME");
  assert(both(setenv("NAME", "value", 1), getenv("NAME")));
}
