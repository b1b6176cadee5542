// verdict: false(no-data-race)
#include "../concurrent.h"
static struct counter { int busy, count; } shared;
static void* pass(void* unused) {
  while (__sync_lock_test_and_set(&shared.busy, 1)) continue;
  __sync_lock_release(&shared.busy);
  return unused;
}
static void* look(void* unused) { struct counter copy = shared; return copy.count ? &shared : unused; }
int main(void) { run_both(pass, look, NULL); }
