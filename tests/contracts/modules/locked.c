// A function that uses a lock gets no contract, and the others are not affected.
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

void release(void) { pthread_mutex_unlock(&guard); }  // unknown

int doubled(short number) { return 2 * number; }  // true
