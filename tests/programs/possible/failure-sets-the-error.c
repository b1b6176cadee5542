// options: --property unreach-call
// verdict: true
#include "../common.h"
int main(void) {
  assert(!ferror(stdout));
  if (fputs("text", stdout) == EOF) assert(ferror(stdout) && ferror(stdout));
}
