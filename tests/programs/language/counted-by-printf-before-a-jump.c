// options: --property unreach-call
// verdict: unknown
// says: longjmp
#include <setjmp.h>
#include "../common.h"
int main(void) {
  jmp_buf back;
  int count = 0;
  if (setjmp(back) == 0) {
    printf("ab%n", &count);
    longjmp(back, 1);
  }
  assert(count == 2);
}
