// verdict: false(valid-deref)
#include <stdio.h>
int main(void) { return ftell(stdin) >= 0 ? *(volatile int *)0 : 0; }
