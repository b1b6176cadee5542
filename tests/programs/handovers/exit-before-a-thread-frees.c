// options: --property memcleanup --malloc-never-fails
// verdict: false(valid-memcleanup)
#include "../concurrent.h"
static void* work(void* unused) { free(malloc(1)); return unused; }
int main(void) { start(work, NULL); }
