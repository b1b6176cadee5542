// options: --property unreach-call
// verdict: false(unreach-call)
// replay: Assertion
#include "../concurrent.h"
static void* hold(void* unused) { lock(&guard); unlock(&guard); return unused; }
static void* attempt(void* unused) { assert(pthread_mutex_trylock(&guard) == 0); unlock(&guard); return unused; }
int main(void) { run_both(hold, attempt, NULL); }
