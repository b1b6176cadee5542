// options: --malloc-never-fails
// verdict: true
#include "../common.h"

#include <stdarg.h>
void drop_all(int n, ...) {
  va_list all;
  va_start(all, n);
  while (n--) free(va_arg(all, void*));
  va_end(all);
}

int main(void) { drop_all(2, malloc(1), malloc(2)); }
