// options: --property unreach-call
// verdict: true
#include "../common.h"
static const char named[] = "end";
int main(void) {
  const char *whole = "the end", *part = "end";
  any();
  assert(whole != part && whole + 3 != part && part != named);
}
