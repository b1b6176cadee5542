// verdict: false(no-data-race)
// replay: ThreadSanitizer: data race
#include "../concurrent.h"
static pthread_rwlock_t readers = PTHREAD_RWLOCK_INITIALIZER;
static int hits;
static void* look(void* unused) { pthread_rwlock_rdlock(&readers); hits = 1; pthread_rwlock_unlock(&readers); return unused; }
int main(void) { run_both(look, look, NULL); }
