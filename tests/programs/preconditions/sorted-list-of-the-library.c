// options: --entry drop --pre 'sorted_list(x, 0)'
// verdict: true
// The heaps that a comparison rules out are given up half built, which is no leak.
#include <stdlib.h>
struct node { int data; struct node *next; };
void drop(struct node *x) {
  for (struct node *next; x; x = next) next = x->next, free(x);
}
