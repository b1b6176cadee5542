// verdict: false(valid-call)
#include <stdio.h>
int main(void) { printf("%d %d\n", 1); }
