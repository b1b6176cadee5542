// options: --malloc-never-fails
// verdict: false(valid-free)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(void) {
  char *text = strdup("text");
  if (printf("%s %f\n", text, 1.5) > 0 && printf("%s\n", text) < 0 && fflush(stdout) == EOF) free(text);
  free(text);
}
