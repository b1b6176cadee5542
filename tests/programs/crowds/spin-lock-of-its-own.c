// verdict: true
// says: "lock":"busy"
#include "../concurrent.h"
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct item { struct item* next; } *top;
static void* work(void* unused) {
  while (any()) {
    struct item* item = any() ? fresh(sizeof *item) : NULL;
    while (atomic_flag_test_and_set(&busy)) continue;
    if (item) item->next = top, top = item, item = NULL;
    else if ((item = top)) top = item->next;
    atomic_flag_clear(&busy);
    free(item);
  }
  return unused;
}
int main(void) { start_any_number(work, NULL); pthread_exit(NULL); }
