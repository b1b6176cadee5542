// verdict: false(valid-call)
#include <stdio.h>
#include <string.h>
int main(void) {
  char s[] = "  hello";
  strcpy(s, s + 2);
  puts(s);
}
