// verdict: false(no-data-race)
#include "../concurrent.h"
static int busy, count;
static void* add(void* unused) {
  while (__sync_lock_test_and_set(&busy, 1)) continue;
  __sync_lock_release(&busy);
  count++;
  return unused;
}
int main(void) { run_both(add, add, NULL); }
