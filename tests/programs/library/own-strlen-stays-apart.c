// options: --malloc-never-fails
// verdict: true
#include "../common.h"

size_t strlen(const char* s) { return 0; }

int main(void) {
  char* s = strdup("text");
  s[4] = 0;
  free(s);
}
