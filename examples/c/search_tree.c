// A search tree without recursion. -DBUG drops the right subtree of the successor of a key that it deletes.
#include <stdlib.h>

#include "input.h"

struct tree {
  int key;
  struct tree *left, *right;
};

static struct tree **find(struct tree **place, int key) {
  while (*place && (*place)->key != key) place = key < (*place)->key ? &(*place)->left : &(*place)->right;
  return place;
}

static void insert(struct tree **root, int key) {
  struct tree **place = find(root, key);
  if (!*place && (*place = calloc(1, sizeof **place))) (*place)->key = key;
}

static void erase(struct tree **root, int key) {
  struct tree **place = find(root, key), *node = *place;
  if (!node) return;
  if (node->left && node->right) {
    for (place = &node->right; (*place)->left;) place = &(*place)->left;
    node->key = (*place)->key;
    node = *place;
#ifdef BUG
    node->right = NULL;
#endif
  }
  *place = node->left ? node->left : node->right;
  free(node);
}

static void destroy(struct tree *node) {
  while (node) {
    struct tree *next = node->left;
    if (next) {
      node->left = next->right;
      next->right = node;
    } else {
      next = node->right;
      free(node);
    }
    node = next;
  }
}

int main(void) {
  struct tree *root = NULL;
  while (any()) {
    if (any())
      insert(&root, any());
    else
      erase(&root, any());
  }
  destroy(root);
}
