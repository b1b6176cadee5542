// Sorted lists with keys of any value. CASE picks the operation; -DBUG=1 breaks the order.
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
#ifndef BUG
#define BUG 0
#endif
typedef struct node { struct node *next; int key; } node;

static node *cons(int key, node *next) {
    node *n = malloc(sizeof *n);
    n->key = key;
    n->next = next;
    return n;
}
static node *any_list(void) {
    node *x = 0;
    while (any()) x = cons(any(), x);
    return x;
}
static node *any_sorted(void) {
    node *x = 0;
    while (any()) {
        int key = any();
        if (!x || key <= x->key) x = cons(key, x);
    }
    return x;
}
static node *place(node *x, node *n, int bug) {
    node *before = 0, *at = x;
    while (at && at->key < n->key) {
        before = at;
        at = at->next;
    }
    if (bug && at && at->next) before = at, at = at->next;
    n->next = at;
    if (!before) return n;
    before->next = n;
    return x;
}
static void finish(node *x, int rising) {
    while (x) {
        node *next = x->next;
        if (next) assert(rising ? x->key <= next->key : x->key >= next->key);
        free(x);
        x = next;
    }
}

void insert(void) { finish(place(any_sorted(), cons(any(), 0), BUG), 1); }
void erase(void) {
    node *x = any_sorted(), **at = &x;
    int key = any();
    while (*at && (*at)->key != key) at = &(*at)->next;
    if (*at) {
        node *dead = *at;
        *at = dead->next;
        if (BUG && *at) (*at)->key = any();
        free(dead);
    }
    finish(x, 1);
}
void reverse(void) {
    node *x = any_sorted(), *y = 0;
    while (x) {
        node *next = x->next;
        x->next = y;
        y = x;
        x = next;
    }
    finish(y, BUG);
}
void insertion_sort(void) {
    node *x = any_list(), *y = 0;
    while (x) {
        node *next = x->next;
        y = place(y, x, BUG);
        x = next;
    }
    finish(y, 1);
}
void bubble_sort(void) {
    node *x = any_list();
    for (int again = 1; again;) {
        again = 0;
        for (node **at = &x; *at && (*at)->next; at = &(*at)->next) {
            node *a = *at, *b = a->next;
            if (a->key <= b->key) continue;
            a->next = b->next;
            b->next = a;
            *at = b;
            again = !BUG;
        }
    }
    finish(x, 1);
}
void merge(void) {
    node *a = any_sorted(), *b = any_sorted(), *x = 0, **end = &x;
    while (a && b) {
        node **least = (a->key <= b->key) != BUG ? &a : &b;
        *end = *least;
        end = &(*end)->next;
        *least = *end;
    }
    *end = a ? a : b;
    finish(x, 1);
}
void maximum(void) {
    node *x = any_list();
    if (!x) return;
    int top = x->key;
    for (node *n = x; n && (!BUG || n->next); n = n->next)
        if (n->key > top) top = n->key;
    while (x) {
        node *next = x->next;
        assert(x->key <= top);
        free(x);
        x = next;
    }
}
int main(void) { CASE(); }
