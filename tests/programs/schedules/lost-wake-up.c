// options: --property termination
// verdict: false(termination)
// says: waits to be woken
#include "../concurrent.h"
static void* sleeper(void* unused) { lock(&guard); pthread_cond_wait(&changed, &guard); unlock(&guard); return unused; }
static void* waker(void* unused) { pthread_cond_signal(&changed); return unused; }
int main(void) { run_both(sleeper, waker, NULL); }
