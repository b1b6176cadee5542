// options: --property unreach-call
// verdict: unknown
// says: whether two literals share their bytes, at 
#include "../common.h"
int main(void) {
  const char *whole = "the end", *part = "end";
  assert(whole + 4 != part);
}
