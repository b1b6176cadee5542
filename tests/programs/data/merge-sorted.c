// options: --property unreach-call
// verdict: true
/* Merging two sorted lists gives a sorted one. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *next; int key; };
static struct node *sorted(void) {
  struct node *list = NULL;
  for (int key; any() && (key = any(), !list || key <= list->key);) {
    struct node *n = fresh(sizeof *n);
    *n = (struct node){list, key};
    list = n;
  }
  return list;
}
int main(void) {
  struct node *a = sorted(), *b = sorted(), *all = NULL, **end = &all;
  while (a && b) {
#ifdef BUG
    struct node **least = a->key <= b->key || (all && !b->next) ? &a : &b;
#else
    struct node **least = a->key <= b->key ? &a : &b;
#endif
    *end = *least;
    end = &(*least)->next;
    *least = *end;
  }
  *end = a ? a : b;
  for (struct node *n = all; n && n->next; n = n->next) assert(n->key <= n->next->key);
  return 0;
}
