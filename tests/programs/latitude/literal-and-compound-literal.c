// options: --property unreach-call
// verdict: unknown
// says: whether two literals share their bytes
#include "../common.h"
static const char *const compound = (const char[]){"abc"};
int main(void) {
  const char *plain = "abc";
  assert(compound != plain);
}
