// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"
int main(void) {
  fputc('x', stdin);
  assert(!ferror(stdin));
}
