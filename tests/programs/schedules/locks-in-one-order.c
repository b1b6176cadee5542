// options: --property termination
// verdict: true
#include "../concurrent.h"
static int is_ready;
static void* first(void* unused) { lock(&guard); lock(&other); is_ready = 1; unlock(&other); pthread_cond_signal(&changed); unlock(&guard); return unused; }
static void* second(void* unused) { lock(&guard); while (!is_ready) pthread_cond_wait(&changed, &guard); lock(&other); unlock(&guard); unlock(&other); return unused; }
int main(void) { run_both(first, second, NULL); }
