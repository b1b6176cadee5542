// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  char *s = strdup("text"), t[8];
  puts(strcat(strcpy(t, s), "s"));
  free(s);
  while (any()) {
  }
}
