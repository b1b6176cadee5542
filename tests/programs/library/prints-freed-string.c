// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  char* s = strdup("text");
  free(s);
  printf("%d %s", 1, s);
}
