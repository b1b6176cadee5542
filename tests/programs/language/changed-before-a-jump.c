// options: --malloc-never-fails
// verdict: unknown
// says: reading 'text' after 'longjmp'
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf recovery;
int main(void) {
  char *text = NULL;
  if (!setjmp(recovery)) {
    text = malloc(4);
    longjmp(recovery, 1);
  }
  free(text);
}
