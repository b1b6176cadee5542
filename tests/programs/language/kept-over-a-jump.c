// options: --malloc-never-fails
// verdict: true
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf recovery;
int main(void) {
  for (int turn = 0; turn < 3; turn++) {
    char *volatile text = NULL;
    int step = 0;
    if (!setjmp(recovery)) {
      text = malloc(4);
      step = 1;
      longjmp(recovery, 1);
    }
    step = 0;
    free(text + step);
  }
}
