// verdict: true
// today: unknown
#include <stdio.h>
#include <stdlib.h>
int main(void) { char c; int *p = NULL; if (scanf(" %c", &c) == 1 && c == ' ') *p = 1; }
