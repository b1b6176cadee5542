// options: --malloc-never-fails
// verdict: false(valid-call)
// says: a thread waits for
#include "../concurrent.h"
static int waits;
static void* work(void* condition) { lock(&guard); waits = 1; pthread_cond_wait(condition, &guard); unlock(&guard); return NULL; }
int main(void) { void* condition = fresh(sizeof changed); start(work, condition); lock(&guard); if (waits) free(condition); exit(0); }
