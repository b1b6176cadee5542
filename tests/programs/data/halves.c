// options: --property unreach-call
// verdict: true
/* Dealing a list out gives halves whose lengths differ by at most one. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *next; };
static size_t length(const struct node *n) {
  size_t count = 0;
  for (; n; n = n->next) count++;
  return count;
}
static void move(struct node **from, struct node **to) {
  struct node *n = *from;
  *from = n->next;
  n->next = *to;
  *to = n;
}
int main(void) {
  struct node *list = NULL, *a = NULL, *b = NULL;
  while (any()) { struct node *n = fresh(sizeof *n); n->next = list; list = n; }
  size_t all = length(list);
  while (list) {
    move(&list, &a);
#ifdef BUG
    if (list && (list->next || !b)) move(&list, &b);
#else
    if (list) move(&list, &b);
#endif
  }
  assert(length(a) + length(b) == all && length(a) - length(b) <= 1);
  return 0;
}
