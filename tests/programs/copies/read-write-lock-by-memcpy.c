// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
static pthread_rwlock_t original = PTHREAD_RWLOCK_INITIALIZER, copy;
static void* work(void* unused) { pthread_rwlock_rdlock(&original); pthread_rwlock_unlock(&original); return unused; }
int main(void) {
  run_both(work, work, NULL);
  memcpy(&copy, &original, sizeof copy);
  pthread_rwlock_wrlock(&copy);
}
