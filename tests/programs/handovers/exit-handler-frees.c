// options: --rules sv-comp
// verdict: false(valid-deref)
#include "../concurrent.h"
static int* counter;
static void clean_up(void) { free(counter); }
static void* work(void* unused) { lock(&guard); ++*counter; unlock(&guard); return unused; }
int main(void) { counter = fresh(sizeof *counter); atexit(clean_up); start(work, NULL); }
