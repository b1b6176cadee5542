// options: --property memcleanup --malloc-never-fails
// verdict: true
#include "../concurrent.h"
static pthread_key_t key;
static void* work(void* unused) { pthread_setspecific(key, fresh(4)); ++*(int*)pthread_getspecific(key); return unused; }
int main(void) { pthread_key_create(&key, free); run_both(work, work, NULL); }
