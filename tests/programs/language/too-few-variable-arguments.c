// verdict: false(valid-call)
#include <stdarg.h>
static int second(int n, ...) { va_list all; va_start(all, n); va_arg(all, int); return va_arg(all, int); }
int main(void) { return second(1, 2); }
