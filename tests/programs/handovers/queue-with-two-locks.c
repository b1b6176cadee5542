// verdict: true
#include "../concurrent.h"
struct cell { struct cell* _Atomic next; int value; };
static struct cell *head, *tail;
static void* work(void* unused) {
  while (any()) {
    if (any()) {
      struct cell* n = fresh(sizeof *n);
      lock(&other); tail->next = n; tail = n; unlock(&other);
    } else {
      lock(&guard); struct cell *old = head, *next = old->next; if (next) head = next; unlock(&guard);
      if (next) free(old);
    }
  }
  return unused;
}
int main(void) { head = tail = fresh(sizeof *head); run_both(work, work, NULL); }
