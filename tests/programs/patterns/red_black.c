// options: --malloc-never-fails
// verdict: true
// large: yes
// Insertion into a red-black tree. A red parent has a parent itself, because the root is black.
#include "pattern.h"

struct node { struct node *parent, *left, *right; int red; };
static struct node *root;

#define ROTATE(name, near, far)                                                             \
  static void name(struct node *node) {                                                     \
    struct node *child = node->far, *parent = node->parent;                                 \
    if ((node->far = child->near)) node->far->parent = node;                                \
    *(!parent ? &root : parent->left == node ? &parent->left : &parent->right) = child;     \
    child->parent = parent;                                                                 \
    child->near = node;                                                                     \
    node->parent = child;                                                                   \
  }
ROTATE(rotate_left, left, right)
ROTATE(rotate_right, right, left)

static void repair(struct node *node) {
  while (node->parent && node->parent->red) {
    struct node *parent = node->parent, *elder = parent->parent;
    int on_left = elder->left == parent;
    struct node *uncle = on_left ? elder->right : elder->left;
    elder->red = 1;
    if (!uncle || !uncle->red) {
      if ((parent->left == node) != on_left) {
        (on_left ? rotate_left : rotate_right)(parent);
        parent = node;
      }
      parent->red = 0;
      (on_left ? rotate_right : rotate_left)(elder);
      break;
    }
    parent->red = uncle->red = 0;
    node = elder;
  }
  root->red = 0;
}

int main(void) {
  while (any()) {
    struct node *parent = NULL, **place = &root;
    for (; *place; place = any() ? &parent->left : &parent->right) parent = *place;
    *place = malloc(sizeof **place);
    **place = (struct node){.parent = parent, .red = 1};
    repair(*place);
  }
}
