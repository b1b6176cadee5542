// verdict: true
#include "../concurrent.h"
static struct node* inbox;
static void* work(void* unused) {
  while (any()) {
    if (any()) {
      struct node* n = fresh(sizeof *n);
      lock(&guard); n->next = inbox; inbox = n; unlock(&guard);
    } else {
      lock(&guard); struct node* all = inbox; inbox = NULL; unlock(&guard);
      for (struct node *n = all, *next; n; n = next) { next = n->next; free(n); }
    }
  }
  return unused;
}
int main(void) { start_any_number(work, NULL); }
