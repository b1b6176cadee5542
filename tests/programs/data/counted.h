// Lists whose safety rests on a length. CASE picks the program; -DBUG=1 miscounts.
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
#ifndef BUG
#define BUG 0
#endif
typedef struct node { struct node *next; } node;

static node *cons(node *next) {
    node *n = malloc(sizeof *n);
    n->next = next;
    return n;
}
static node *drop(node *x) {
    node *next = x->next;
    free(x);
    return next;
}
static int any_size(void) {
    int n = any();
    return n < 0 || n > 100000000 ? 0 : n;
}
static node *make(int n) {
    node *x = 0;
    for (int i = 0; i < n; i++) x = cons(x);
    return x;
}

void countdown(void) {
    int n = any_size();
    node *x = make(n);
    for (int i = 0; i < n + BUG; i++) x = drop(x);
}
void stack(void) {
    node *x = 0;
    int size = 0;
    while (any()) {
        if (any() && size < 100000000) x = cons(x), size++;
        else if (size > 0) x = drop(x), size -= !BUG;
    }
    while (size-- > 0) x = drop(x);
}
void zip(void) {
    node *x = 0, *y = 0;
    while (any()) {
        x = cons(x);
        if (!BUG || any()) y = cons(y);
    }
    while (x) x = drop(x), y = drop(y);
}
void to_array(void) {
    int n = any_size(), i = 0;
    node *x = make(n + 1 + BUG), **all = malloc((n + 1) * sizeof *all);
    for (node *at = x; at; at = at->next) all[i++] = at;
    while (x) x = drop(x);
    free(all);
}
int main(void) { CASE(); }
