#include "../common.h"
struct avl { struct avl *left, *right; int tilt; };

struct avl* mirror_a_path(struct avl* root) {
  for (struct avl* at = root; at != NULL; at = any() ? at->left : at->right) {
    struct avl* left = at->left;
    at->left = at->right;
    at->right = left;
    at->tilt = MIRRORED(at);
  }
  return root;
}
