// options: --property termination
// verdict: false(termination)
#include <stdio.h>
int main(void) {
  for (int c; (c = getchar()) != EOF;) ungetc(c, stdin);
}
