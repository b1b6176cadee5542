// verdict: true
#include "../concurrent.h"
static atomic_int busy;
static int inside;
static void* work(void* unused) {
  while (any()) {
    for (int was = 0; !atomic_compare_exchange_weak(&busy, &was, 1);) was = 0;
    int* none = NULL;
    if (++inside != 1) *none = 0;
    inside--;
    busy = 0;
  }
  return unused;
}
int main(void) { start_any_number(work, NULL); pthread_exit(NULL); }
