// verdict: true
#include "../concurrent.h"
struct account { int balance; pthread_mutex_t mutex; };
static struct account shared = {0, PTHREAD_MUTEX_INITIALIZER};
static void* work(void* unused) {
  struct account* own = fresh(sizeof *own);
  lock(&shared.mutex);
  shared.balance = any();
  *own = shared;
  unlock(&shared.mutex);
  pthread_mutex_init(&own->mutex, NULL);
  lock(&own->mutex);
  unlock(&own->mutex);
  free(own);
  return unused;
}
int main(void) { start_any_number(work, NULL); pthread_exit(NULL); }
