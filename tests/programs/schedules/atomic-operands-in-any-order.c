// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../concurrent.h"
static atomic_int taken, made;
static void* advance(void* unused) { made = 1; taken = 1; return unused; }
static void* check(void* unused) { assert(taken <= atomic_load(&made)); return unused; }
int main(void) { run_both(advance, check, NULL); }
