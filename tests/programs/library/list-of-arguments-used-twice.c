// verdict: false(valid-call)
// says: 'va_copy'
#include <stdarg.h>
#include <stdio.h>
static void report(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  vfprintf(stderr, format, list);
  va_end(list);
}
int main(void) { report("%s", "text"); }
