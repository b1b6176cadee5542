// verdict: true
/* Formats into a buffer of the right size, with a variadic function. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdarg.h>
static char *format(const char *pattern, ...) {
  va_list list;
  va_start(list, pattern);
  int n = vsnprintf(NULL, 0, pattern, list);
  va_end(list);
  if (n < 0) return NULL;
#ifdef BUG
  char *text = malloc(n);
#else
  char *text = malloc((size_t)n + 1);
#endif
  if (!text) return NULL;
  va_start(list, pattern);
  vsnprintf(text, (size_t)n + 1, pattern, list);
  va_end(list);
  return text;
}
int main(int argc, char **argv) {
  for (int i = 0; i < argc; i++) {
    char *text = format("%d: %s", i, argv[i]);
    if (text) puts(text);
    free(text);
  }
  return 0;
}
