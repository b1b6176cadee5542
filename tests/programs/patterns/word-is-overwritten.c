// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"
int main(void) {
  int size = any(), words = 0;
  if (size < 1 || size > 100000) return 0;
  char* text = malloc(size + 1);
  int* lengths = malloc(size * sizeof *lengths);
  for (int i = 0; i < size; i++) text[i] = (char)any();
  text[size] = 0;
  for (const char* p = text; *p != 0; words++) {
    lengths[words] = 0;
    if (words > 0) *(char*)p = 'x';
    if (*p == ' ') {
      p++;
      continue;
    }
    if (any()) text[any() == 7 ? p - text : 0] = ' ';
    while (*p != 0 && *p != ' ') p++;
  }
  free(lengths);
  free(text);
}
