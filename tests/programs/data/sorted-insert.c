// options: --property unreach-call
// verdict: true
/* Insertion keeps a list sorted. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *next; int key; };
int main(void) {
  struct node *list = NULL;
  while (any()) {
    struct node *n = fresh(sizeof *n), **at = &list;
    n->key = any();
    while (*at && (*at)->key < n->key) at = &(*at)->next;
#ifdef BUG
    if (at != &list && *at && (*at)->next) at = &(*at)->next;
#endif
    n->next = *at;
    *at = n;
  }
  for (struct node *n = list; n && n->next; n = n->next) assert(n->key <= n->next->key);
  return 0;
}
