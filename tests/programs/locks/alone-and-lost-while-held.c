// options: --ltl 'G garbage_free'
// verdict: false(ltl)
// today: unknown
// says: without arguments
#include "../concurrent.h"
static int count;
int main(void) {
  pthread_mutex_t* mutex = fresh(sizeof *mutex);
  pthread_mutex_init(mutex, NULL);
  lock(mutex);
  mutex = NULL;
  count++;
}
