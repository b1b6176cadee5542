// verdict: false(valid-call)
// says: does not hold the lock
#include "../concurrent.h"
static void* release(void* unused) { unlock(&guard); return unused; }
int main(void) { lock(&guard); pthread_join(start(release, NULL), NULL); }
