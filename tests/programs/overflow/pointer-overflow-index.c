// verdict: false(valid-deref)
#include <stdlib.h>
int main(void) { int a[4] = {0}; size_t i = (size_t)1 << 62; a[i] = 1; return a[0]; }
