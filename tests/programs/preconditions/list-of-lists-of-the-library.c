// options: --entry drop --pre 'nested_list(row)'
// verdict: true
#include <stdlib.h>
struct node { int data; struct node *next; };
struct row { struct row *next; struct node *items; };
void drop(struct row *row) {
  for (struct row *below; row; row = below) {
    for (struct node *x = row->items, *next; x; x = next) next = x->next, free(x);
    below = row->next;
    free(row);
  }
}
