// Search trees. CASE picks the kind and what is asserted; -DBUG=1 breaks it.
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
#ifndef BUG
#define BUG 0
#endif
#include <limits.h>
typedef struct node { struct node *left, *right; int key, height, red; } node;

static node *leaf(int key) {
    node *n = malloc(sizeof *n);
    *n = (node){0, 0, key, 1, 1};
    return n;
}
static void dispose(node *t) {
    if (!t) return;
    dispose(t->left);
    dispose(t->right);
    free(t);
}
static void ordered(node *t, int low, int high) {
    while (t) {
        assert(low <= t->key && t->key <= high);
        if (any()) high = t->key, t = t->left;
        else low = t->key, t = t->right;
    }
}
static node *any_bst(int bug) {
    node *root = 0;
    while (any()) {
        int key = any();
        node **at = &root;
        while (*at && (*at)->key != key) at = key < (*at)->key && !(bug && (*at)->right) ? &(*at)->left : &(*at)->right;
        if (!*at) *at = leaf(key);
    }
    return root;
}
void bst_insert(void) {
    node *t = any_bst(BUG);
    ordered(t, INT_MIN, INT_MAX);
    dispose(t);
}
void bst_erase(void) {
    node *t = any_bst(0), **at = &t;
    int key = any();
    while (*at && (*at)->key != key) at = key < (*at)->key ? &(*at)->left : &(*at)->right;
    if (*at) {
        node *found = *at;
        if (found->left && found->right) {
            for (at = &found->right; !BUG && (*at)->left;) at = &(*at)->left;
            found->key = (*at)->key;
        }
        node *dead = *at;
        *at = dead->left ? dead->left : dead->right;
        free(dead);
    }
    ordered(t, INT_MIN, INT_MAX);
    dispose(t);
}

static int height(node *t) { return t ? t->height : 0; }
static node *measured(node *t) {
    t->height = 1 + (height(t->left) > height(t->right) ? height(t->left) : height(t->right));
    return t;
}
static node *to_left(node *t) {
    node *up = t->right;
    t->right = up->left;
    up->left = t;
    return up;
}
static node *to_right(node *t) {
    node *up = t->left;
    t->left = up->right;
    up->right = t;
    return up;
}
void bst_rotate(void) {
    node *t = any_bst(0), **at = &t;
    while (*at && any()) at = any() ? &(*at)->left : &(*at)->right;
    if (*at && (*at)->right) {
        *at = to_left(*at);
        if (BUG) (*at)->left->key = any();
    }
    ordered(t, INT_MIN, INT_MAX);
    dispose(t);
}

static node *avl_left(node *t) { return t = to_left(t), measured(t->left), measured(t); }
static node *avl_right(node *t) { return t = to_right(t), measured(t->right), measured(t); }
static node *avl_add(node *t, int key) {
    if (!t) return leaf(key);
    if (key < t->key) t->left = avl_add(t->left, key);
    else t->right = avl_add(t->right, key);
    int tilt = height(t->left) - height(t->right);
    if (tilt > 1) {
        if (!BUG && height(t->left->left) < height(t->left->right)) t->left = avl_left(t->left);
        return avl_right(t);
    }
    if (tilt < -1) {
        if (height(t->right->right) < height(t->right->left)) t->right = avl_right(t->right);
        return avl_left(t);
    }
    return measured(t);
}
void avl(void) {
    node *t = 0;
    while (any()) t = avl_add(t, any());
    for (node *n = t; n; n = any() ? n->left : n->right) {
        int tilt = height(n->left) - height(n->right);
        assert(-1 <= tilt && tilt <= 1);
    }
    dispose(t);
}

static int red(node *t) { return t && t->red; }
static node *rb_add(node *t, int key) {
    if (!t) return leaf(key);
    if (key < t->key) t->left = rb_add(t->left, key);
    else t->right = rb_add(t->right, key);
    if (red(t->right) && !red(t->left)) t = to_left(t), t->red = t->left->red, t->left->red = 1;
    if (!BUG && red(t->left) && red(t->left->left)) t = to_right(t), t->red = t->right->red, t->right->red = 1;
    if (red(t->left) && red(t->right)) t->red = 1, t->left->red = t->right->red = 0;
    return t;
}
void red_black(void) {
    node *t = 0;
    while (any()) t = rb_add(t, any()), t->red = 0;
    for (node *n = t; n; n = any() ? n->left : n->right) assert(!red(n->right) && !(n->red && red(n->left)));
    dispose(t);
}
int main(void) { CASE(); }
