// options: --property unreach-call
// verdict: unknown
// says: longjmp
#include <setjmp.h>
#include "../common.h"
int main(void) {
  jmp_buf back;
  struct node n = {0};
  if (setjmp(back) == 0) {
    n.data = 1;
    longjmp(back, 1);
  }
  struct node copy = n;
  assert(copy.data == 1);
}
