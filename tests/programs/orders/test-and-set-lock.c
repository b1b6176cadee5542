// verdict: true
#include "../concurrent.h"
static int busy;
static struct node* top;
static void* work(void* unused) {
  struct node* n = any() ? fresh(sizeof *n) : NULL;
  while (__sync_lock_test_and_set(&busy, 1)) continue;
  if (n) { n->next = top; top = n; n = NULL; } else if ((n = top)) top = n->next;
  __sync_lock_release(&busy);
  free(n);
  return unused;
}
int main(void) { start_any_number(work, NULL); pthread_exit(NULL); }
