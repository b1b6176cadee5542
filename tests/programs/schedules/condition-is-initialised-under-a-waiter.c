// verdict: false(valid-call)
// says: a thread waits for it
#include "../concurrent.h"
static void* await(void* unused) { lock(&guard); pthread_cond_wait(&changed, &guard); unlock(&guard); return unused; }
static void* renew(void* unused) { lock(&guard); pthread_cond_init(&changed, NULL); unlock(&guard); return unused; }
int main(void) { run_both(await, renew, NULL); }
