// verdict: false(valid-call)
// today: unknown
#include "../concurrent.h"
static void* work(void* unused) { lock(&guard); unlock(&guard); return unused; }
int main(void) {
  leave_it_to_proofs();
  pthread_join(start(work, NULL), NULL);
  other = guard;
  lock(&other);
  unlock(&other);
}
