// options: --malloc-never-fails
// verdict: false(valid-call)
// today: unknown
#include "../concurrent.h"
static int waits;
static void* work(void* unused) { lock(&guard); waits = 1; pthread_cond_wait(&changed, &guard); unlock(&guard); return unused; }
int main(void) { leave_it_to_proofs(); start(work, NULL); lock(&guard); if (waits) pthread_cond_destroy(&changed); unlock(&guard); }
