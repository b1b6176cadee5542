// verdict: false(valid-call)
// says: the type that 'va_arg' asks for
#include <stdarg.h>
static double first(int count, ...) {
  va_list list;
  va_start(list, count);
  const double value = va_arg(list, double);
  va_end(list);
  return value;
}
int main(void) { return first(1, 0L) > 0; }
