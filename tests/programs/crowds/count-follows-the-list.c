// options: --property unreach-call
// verdict: true
#include "../concurrent.h"
static struct node* top;
static long length;
static void* work(void* unused) {
  while (any()) {
    lock(&guard);
    if (length > 0 && any()) { struct node* n = top; assert(n); top = n->next; free(n); length--; }
    else { struct node* n = fresh(sizeof *n); n->next = top; top = n; length++; }
    unlock(&guard);
  }
  return unused;
}
int main(void) { start_any_number(work, NULL); }
