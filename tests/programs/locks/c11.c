// options: --property unreach-call
// verdict: true
#include <threads.h>

#include "../common.h"
static mtx_t mutex;
static cnd_t ready;
static once_flag once = ONCE_FLAG_INIT;
static int starts, value;
static thread_local int own = 7;
static void count(void) { starts++; }
static int work(void* unused) {
  call_once(&once, count);
  own++;
  mtx_lock(&mutex); value += own; cnd_broadcast(&ready); mtx_unlock(&mutex);
  thrd_exit(-3);
}
int main(void) {
  thrd_t a, b;
  mtx_init(&mutex, mtx_plain); cnd_init(&ready);
  if (thrd_create(&a, work, NULL) != thrd_success || thrd_create(&b, work, NULL) != thrd_success) exit(1);
  mtx_lock(&mutex); while (value != 16) cnd_wait(&ready, &mutex); mtx_unlock(&mutex);
  int result;
  thrd_join(a, &result); thrd_join(b, NULL);
  assert(result == -3 && starts == 1 && own == 7);
  mtx_destroy(&mutex); cnd_destroy(&ready);
}
