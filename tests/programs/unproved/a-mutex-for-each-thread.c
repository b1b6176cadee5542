// options: --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static int total;
static void* work(void* unused) { pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER; lock(&own); total++; unlock(&own); return unused; }
int main(void) { leave_it_to_proofs(); run_both(work, work, NULL); }
