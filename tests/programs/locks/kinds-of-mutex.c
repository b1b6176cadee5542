// options: --property unreach-call -- -D_GNU_SOURCE
// verdict: true
#include "../concurrent.h"
#include <errno.h>
static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, checking;
static int value;
static void* work(void* unused) {
  lock(&recursive); lock(&recursive); value++; unlock(&recursive); value--; assert(value == 0); unlock(&recursive);
  assert(unlock(&checking) == EPERM);
  lock(&checking); assert(lock(&checking) == EDEADLK); unlock(&checking);
  return unused;
}
int main(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&checking, &attributes);
  run_both(work, work, NULL);
}
