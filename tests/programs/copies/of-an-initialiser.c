// verdict: true
#include "../concurrent.h"
struct account { int balance; pthread_mutex_t mutex; };
static const pthread_mutex_t unused_yet = PTHREAD_MUTEX_INITIALIZER;
int main(void) {
  while (any()) {
    struct account* a = fresh(sizeof *a);
    if (any()) *a = (struct account){1, PTHREAD_MUTEX_INITIALIZER}; else a->mutex = unused_yet;
    lock(&a->mutex);
    unlock(&a->mutex);
    free(a);
  }
}
