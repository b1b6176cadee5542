// options: --property termination
// verdict: true
// today: unknown
#include <stdio.h>
int main(void) { int n = 0; while (getchar() != EOF) n = 1; return n; }
