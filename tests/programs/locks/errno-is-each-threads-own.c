// options: --property unreach-call
// verdict: true
#include "../concurrent.h"
#include <errno.h>
static void* first(void* unused) { errno = 1; lock(&guard); unlock(&guard); assert(errno == 1); return unused; }
static void* second(void* unused) { errno = 2; printf("%d\n", any()); return unused; }
int main(void) { run_both(first, second, NULL); }
