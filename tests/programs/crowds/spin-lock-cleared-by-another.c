// verdict: false(no-data-race)
#include "../concurrent.h"
static atomic_int busy;
static int inside;
static void* work(void* unused) {
  if (!atomic_exchange(&busy, 1)) inside = 1;
  busy = 0;
  return unused;
}
int main(void) { start_any_number(work, NULL); pthread_exit(NULL); }
