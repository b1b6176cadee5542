// verdict: false(valid-deref)
// today: unknown
#include "../concurrent.h"
static union { int whole; char bytes[4]; } word;
static void* work(void* unused) {
  while (__sync_lock_test_and_set(&word.whole, 1)) continue;
  word.bytes[1] = 5;
  __sync_lock_release(&word.whole);
  if (word.bytes[1] == 0) *(int*)unused = 1;
  return unused;
}
int main(void) { leave_it_to_proofs(); pthread_join(start(work, NULL), NULL); }
