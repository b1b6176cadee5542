// verdict: true
#include "../concurrent.h"
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct node* top;
static void* work(void* unused) {
  while (any()) {
    struct node* n = any() ? fresh(sizeof *n) : NULL;
    while (atomic_flag_test_and_set(&busy)) continue;
    if (n) { n->next = top; top = n; n = NULL; } else if ((n = top)) top = n->next;
    atomic_flag_clear(&busy);
    free(n);
  }
  return unused;
}
int main(void) { run_both(work, work, NULL); }
