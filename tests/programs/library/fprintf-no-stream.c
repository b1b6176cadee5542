// verdict: false(valid-call)
#include <stdio.h>
int main(void) { fprintf("%s\n", "out of memory"); }
