// verdict: false(valid-call)
// says: with another mutex
#include "../concurrent.h"
static void await(pthread_mutex_t* mutex) { lock(mutex); pthread_cond_wait(&changed, mutex); unlock(mutex); }
static void* first(void* unused) { await(&guard); return unused; }
static void* second(void* unused) { await(&other); return unused; }
int main(void) { run_both(first, second, NULL); }
