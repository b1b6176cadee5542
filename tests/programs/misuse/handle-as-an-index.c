// options: --malloc-never-fails
// verdict: false(no-data-race)
#include "../concurrent.h"
static int slots[4];
static void* work(void* unused) { slots[pthread_self() % 4]++; return unused; }
int main(void) { run_both(work, work, NULL); }
