// options: --property unreach-call
// verdict: true
#include <assert.h>
#include <setjmp.h>
static jmp_buf back;
int main(void) {
  struct { int step, limit; } state = {0, 1};
  if (setjmp(back) == 0) {
    state.step = 1;
    longjmp(back, 1);
  }
  assert(state.limit == 1);
}
