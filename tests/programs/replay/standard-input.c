// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(void) {
  char line[40], word[4];
  int n;
  if (scanf("%d ", &n) == 1 && n == -77 && fgets(line, sizeof line, stdin) && strncmp(line, "set ", 4) == 0)
    sscanf(line + 4, "%s", word);
}
