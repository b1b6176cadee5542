// verdict: false(valid-deref)
// today: unknown
#include "../concurrent.h"
static union { int whole; char bytes[4]; } word;
static void* work(void* unused) {
  while (__sync_lock_test_and_set(&word.bytes[1], 1)) continue;
  const int old = __sync_lock_test_and_set(&word.whole, 1);
  if (old == 256) *(int*)unused = 1;
  if (old == 0) __sync_lock_release(&word.whole);
  __sync_lock_release(&word.bytes[1]);
  return unused;
}
int main(void) { leave_it_to_proofs(); pthread_join(start(work, NULL), NULL); }
