// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
// replay: Assertion
#include "../concurrent.h"
static int count;
static void* add(void* unused) {
  __sync_fetch_and_add(&count, 0);
  const int seen = __sync_val_compare_and_swap(&count, -1, 0);
  __sync_bool_compare_and_swap(&count, seen, seen + 1);
  return unused;
}
int main(void) { run_both(add, add, NULL); assert(count == 2); }
