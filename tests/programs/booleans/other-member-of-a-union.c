// options: --property unreach-call
// verdict: unknown
// says: a _Bool is read that holds
#include "../common.h"
int main(void) {
  union { char byte; _Bool flag; } both = {any()};
  assert(both.flag + 0 <= 1);
}
