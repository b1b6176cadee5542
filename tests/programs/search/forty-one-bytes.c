// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"
int main(void) {
  int n = any();
  if (n < 1 || n > 65536) return 0;
  char *text = malloc(n + 1);
  for (int i = 0; i < n; i++) text[i] = (char)any();
  text[n] = n > 40;
  for (int k = 0; text[k];) k++;
  free(text);
}
