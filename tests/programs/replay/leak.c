// verdict: false(valid-memtrack)
// replay: LeakSanitizer
#include "../common.h"
int main(void) {
  char *block = malloc(1);
  block = realloc(block, 2);
  free(block);
}
