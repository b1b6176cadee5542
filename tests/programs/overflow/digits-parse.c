// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include <stdio.h>
int main(void) { int n = 0, c; char seen[100] = {0}; while ((c = getchar()) >= '0' && c <= '9') n = n * 10 + (c - '0'); if (n < 100) seen[n] = 1; return seen[0]; }
