// options: --malloc-never-fails
// verdict: false(valid-deref)
#include <stdlib.h>
int *a; int grow(void) { a = realloc(a, 4096); return 1; }
int main(void) { a = malloc(4); a[0] = grow(); free(a); }
