// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
// today: unknown
// says: the error call may be reached
#include "../concurrent.h"
static struct node* box;
static void look(void) { lock(&guard); struct node* n = box; unlock(&guard); lock(&guard); assert(!n || !n->data); unlock(&guard); }
static void borrow(void) {
  lock(&guard); struct node* n = box; box = NULL; unlock(&guard);
  if (!n) return;
  lock(&guard); n->data = 1; unlock(&guard);
  lock(&guard); n->data = 0; box = n; unlock(&guard);
}
static void* work(void* unused) { any() ? look() : borrow(); return unused; }
int main(void) { leave_it_to_proofs(); box = push(NULL); start_any_number(work, NULL); }
