// options: --property unreach-call
// verdict: true
// large: yes
/* Insertion keeps an AVL tree balanced. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *left, *right; int key; long height; };
static long height(const struct node *n) { return n ? n->height : 0; }
static struct node *measure(struct node *n) {
  n->height = 1 + (height(n->left) > height(n->right) ? height(n->left) : height(n->right));
  return n;
}
static struct node *turn_right(struct node *n) { struct node *l = n->left; n->left = l->right; l->right = measure(n); return measure(l); }
static struct node *turn_left(struct node *n) { struct node *r = n->right; n->right = r->left; r->left = measure(n); return measure(r); }
static struct node *insert(struct node *n, int key) {
  if (!n) { n = fresh(sizeof *n); n->key = key; return measure(n); }
  if (key < n->key) n->left = insert(n->left, key); else n->right = insert(n->right, key);
  if (height(n->left) > height(n->right) + 1) {
#ifndef BUG
    if (height(n->left->right) > height(n->left->left)) n->left = turn_left(n->left);
#endif
    return turn_right(n);
  }
  if (height(n->right) > height(n->left) + 1) {
    if (height(n->right->left) > height(n->right->right)) n->right = turn_right(n->right);
    return turn_left(n);
  }
  return measure(n);
}
int main(void) {
  struct node *root = NULL;
  while (any()) root = insert(root, any());
  for (const struct node *n = root; n; n = any() ? n->left : n->right)
    assert(height(n->left) <= height(n->right) + 1 && height(n->right) <= height(n->left) + 1);
  return 0;
}
