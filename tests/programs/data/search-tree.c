// options: --property unreach-call
// verdict: true
// large: yes
/* Insertion keeps the order of a search tree. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *left, *right; int key; };
int main(void) {
  struct node *root = NULL;
  while (any()) {
    int key = any();
    struct node **at = &root;
    while (*at && (*at)->key != key) at = key < (*at)->key ? &(*at)->left : &(*at)->right;
#ifdef BUG
    if (*at && *at != root && !(*at)->left) at = &(*at)->left;
#endif
    if (!*at) (*at = fresh(sizeof **at))->key = key;
  }
  const struct node *below = NULL, *above = NULL;
  for (const struct node *n = root; n;) {
    assert((!below || below->key < n->key) && (!above || n->key < above->key));
    if (any()) { above = n; n = n->left; } else { below = n; n = n->right; }
  }
  return 0;
}
