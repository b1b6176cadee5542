#include "shapes.h"

// Lindstrom's traversal needs no stack: it rotates the pointers of a node on each of three visits.
// BUG 1 stops at the first leaf; BUG 2 swaps the root's children at the end.
struct tree *lindstrom(struct tree *root) {
  if (!root) return NULL;
  struct tree end = {0}, *sentinel = &end, *prev = sentinel, *cur = root;
  while (cur != sentinel) {
    struct tree *next = cur->left;
    cur->left = cur->right;
    cur->right = prev;
    prev = cur;
    cur = next;
    if (!cur && BUG == 1) break;
    if (!cur) cur = prev, prev = NULL;
  }
  if (BUG == 2) *root = (struct tree){root->right, root->left};
  return prev;
}

// Takes the nodes out of a tree, least first, and puts them on a doubly linked list.
// BUG 1 loses a subtree in a rotation; BUG 2 forgets the links back.
struct tree *flatten(struct tree *root) {
  struct tree *list = NULL;
  while (root) {
  step:;
    struct tree *node = root;
    if (node->left) {
      root = node->left;
      node->left = BUG == 1 ? NULL : root->right;
      root->right = node;
    } else {
      root = node->right;
      node->right = list;
      if (list && BUG != 2) list->left = node;
      list = node;
    }
  }
  return list;
}

// Goes down some path, and hangs a leaf at its end. BUG 1 hangs the root there.
struct tree *grow(struct tree *root) {
  for (struct tree *x = root; x;) {
    struct tree **child = any() ? &x->left : &x->right;
    if (!*child) {
      *child = BUG == 1 ? root : calloc(1, sizeof **child);
      break;
    }
    x = *child;
  }
  return root;
}

// Keeps its nodes now as a tree and now as a list. BUG 3 leaves some of the links back.
void alternate(struct tree *root) {
  for (;;) {
  as_tree:
    root = flatten(root);
  as_list:
    for (struct tree *node = root; node; node = node->right) {
      if (BUG != 3 || any()) node->left = NULL;
    }
  }
}
