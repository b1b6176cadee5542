// verdict: false(valid-deref)
#include <stdio.h>
#include <stdlib.h>
void reach_error(void) { puts("warning"); }
int main(void) { int *p = NULL; if (!p) reach_error(); *p = 1; }
