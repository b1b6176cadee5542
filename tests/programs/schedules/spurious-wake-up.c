// options: --property unreach-call
// verdict: false(unreach-call)
// says: "spurious":true
// replay: Assertion
#include "../concurrent.h"
static int is_ready;
static void* consume(void* unused) { lock(&guard); if (!is_ready) pthread_cond_wait(&changed, &guard); assert(is_ready); unlock(&guard); return unused; }
static void* produce(void* unused) { lock(&guard); is_ready = 1; pthread_cond_signal(&changed); unlock(&guard); return unused; }
int main(void) { run_both(consume, produce, NULL); }
