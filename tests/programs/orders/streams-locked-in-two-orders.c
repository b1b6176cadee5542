// options: --property termination
// verdict: false(termination)
#include "../concurrent.h"
static void* first(void* file) { flockfile(stdout); fputs("a", stderr); funlockfile(stdout); return NULL; }
static void* second(void* file) { flockfile(stderr); puts("b"); funlockfile(stderr); return NULL; }
int main(void) { run_both(first, second, NULL); }
