// options: --property termination
// verdict: false(termination)
// today: unknown
#include <setjmp.h>
static jmp_buf again;
static void retry(void) { longjmp(again, 1); }
int main(void) {
  setjmp(again);
  retry();
}
