// options: --property termination
// verdict: false(termination)
// today: unknown
#include "../concurrent.h"
static struct counter { int busy, count; } shared;
void never_called(void* (*function)(void*)) { start(function, NULL); }
int main(void) {
  leave_it_to_proofs();
  lock(&guard);
  unlock(&guard);
  __sync_lock_test_and_set(&shared.busy, 1);
  struct counter copy = shared;
  while (copy.busy) continue;
}
