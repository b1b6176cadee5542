// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf back;
static void work(void) { char *block = malloc(1); longjmp(back, 1); }
int main(void) { if (!setjmp(back)) work(); }
