// verdict: false(valid-call)
#include "../concurrent.h"
static void* use(void* unused) { lock(&guard); unlock(&guard); return unused; }
int main(void) { const pthread_t thread = start(use, NULL); pthread_mutex_destroy(&guard); pthread_join(thread, NULL); }
