// options: --property initialised
// verdict: false(valid-init)
#include <stdio.h>
int main(void) {
  char s[8];
  s[7] = 0;
  puts(s);
}
