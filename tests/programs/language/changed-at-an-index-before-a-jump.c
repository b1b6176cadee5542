// options: --property unreach-call
// verdict: unknown
// says: longjmp
#include <setjmp.h>
#include "../common.h"
int main(void) {
  jmp_buf back;
  int a[3] = {0};
  if (setjmp(back) == 0) {
    for (int i = 0; i < 3; i++) a[i] = 1;
    longjmp(back, 1);
  }
  assert(a[1] == 1);
}
