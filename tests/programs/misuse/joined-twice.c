// verdict: false(valid-call)
#include "../concurrent.h"
static void* idle(void* unused) { return unused; }
int main(void) { const pthread_t thread = start(idle, NULL); pthread_join(thread, NULL); pthread_join(thread, NULL); }
