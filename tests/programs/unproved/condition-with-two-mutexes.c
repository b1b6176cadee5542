// verdict: false(valid-call)
// today: unknown
// says: with another mutex
#include "../concurrent.h"
static void await(pthread_mutex_t* mutex) { lock(mutex); pthread_cond_wait(&changed, mutex); unlock(mutex); }
static void* first(void* unused) { await(&guard); return unused; }
static void* second(void* unused) { await(&other); return unused; }
int main(void) { leave_it_to_proofs(); run_both(first, second, NULL); }
