// options: --property unreach-call
// verdict: false(unreach-call)
#include <setjmp.h>
#include "../common.h"
static jmp_buf back;
static void fail(int* code) {
  *code = 1;
  longjmp(back, 1);
}
int main(void) {
  int code = 0;
  if (setjmp(back) == 0) fail(&code);
  assert(code == 0);
}
