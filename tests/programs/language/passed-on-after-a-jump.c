// options: --property unreach-call
// verdict: unknown
// says: longjmp
#include <setjmp.h>
#include "../common.h"
struct pair { int first, second; };
static int second_of(struct pair both) { return both.second; }
int main(void) {
  jmp_buf back;
  struct pair both;
  both.first = both.second = 0;
  if (setjmp(back) == 0) {
    both.second = 1;
    longjmp(back, 1);
  }
  assert(second_of(both) == 1);
}
