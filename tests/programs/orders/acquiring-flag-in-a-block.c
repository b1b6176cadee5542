// options: --property unreach-call
// verdict: true
#include "../concurrent.h"
struct counter { int count; atomic_flag busy; };
static void* add(void* given) {
  struct counter* counter = given;
  while (atomic_flag_test_and_set_explicit(&counter->busy, memory_order_acquire)) continue;
  counter->count++;
  atomic_flag_clear_explicit(&counter->busy, memory_order_release);
  return NULL;
}
int main(void) {
  struct counter* counter = fresh(sizeof *counter);
  run_both(add, add, counter);
  assert(counter->count == 2);
}
