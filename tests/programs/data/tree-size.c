// options: --property unreach-call
// verdict: true
// large: yes
/* A counter equals the size of a tree. BUG: unreach-call */
#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
static void *fresh(size_t n) { void *p = calloc(1, n); if (!p) exit(1); return p; }
struct node { struct node *left, *right; };
static size_t size(const struct node *n) { return n ? size(n->left) + 1 + size(n->right) : 0; }
int main(void) {
  struct node *root = NULL;
  size_t count = 0;
  while (any()) {
    struct node **at = &root;
    while (*at && ((*at)->left || (*at)->right || any())) at = any() ? &(*at)->left : &(*at)->right;
    if (*at) {
      free(*at);
      *at = NULL;
#ifdef BUG
      if (count < 3)
#endif
        count--;
    } else {
      *at = fresh(sizeof **at);
      count++;
    }
  }
  assert(size(root) == count);
  return 0;
}
