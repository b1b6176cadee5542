// property: memsafety
#include "common.h"
struct kind {
  int size;
} small = {1}, large = {2};
struct n {
  struct n* next;
  struct kind* kind;
};
static void drop(struct n* p, struct kind* k) {
  if (!p) return;
  drop(p->next, k);
  if (p->kind == k) free(p);
  free(p);
}
int main(void) {
  struct n* l = 0;
  do {
    struct n* c = malloc(sizeof *c);
    if (!c) exit(0);
    c->next = l;
    c->kind = &small;
    l = c;
  } while (N);
  drop(l, &small);
  return 0;
}
