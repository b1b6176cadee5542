// verdict: unknown
#include <stdio.h>
int main(void) { int n; if (scanf("%d", &n) != 1) return 1; int d = -1; return n / d; }
