// options: --malloc-never-fails
// verdict: false(valid-free)
#include <stdlib.h>
static char *block;
static void clean(void) { free(block); }
int main(void) { block = malloc(1); atexit(clean); free(block); }
