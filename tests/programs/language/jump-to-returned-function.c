// verdict: false(valid-call)
#include <setjmp.h>
static jmp_buf back;
static void prepare(void) { setjmp(back); }
int main(void) { prepare(); longjmp(back, 1); }
