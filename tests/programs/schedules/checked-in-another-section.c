// verdict: false(valid-deref)
// says: "schedule":[{"thread":0,"function":"main"
// replay: ERROR: AddressSanitizer
#include "../concurrent.h"
static struct node* top;
static void* pop(void* unused) {
  lock(&guard); const int is_there = top != NULL; unlock(&guard);
  if (!is_there) return unused;
  lock(&guard); struct node* n = top; top = n->next; unlock(&guard);
  free(n);
  return unused;
}
int main(void) { top = fresh(sizeof *top); run_both(pop, pop, NULL); }
