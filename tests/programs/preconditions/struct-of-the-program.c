// options: --entry second --pre 'exists n: x |-> node{.next = n} * sll(n)'
// verdict: false(valid-deref)
#include <stdlib.h>
struct node { int data; struct node *next; };
int second(struct node *x) { return x->next->data; }
