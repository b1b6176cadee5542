// A search tree with parent pointers: rotation, a walk in order, and freeing from the leaves. -DBUG leaves a parent
// pointer behind in a rotation.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "input.h"

struct tree {
  struct tree *parent, *left, *right;
  int key;
};

static struct tree *root;

static struct tree **place_of(struct tree *node) {
  if (!node->parent) return &root;
  return node->parent->left == node ? &node->parent->left : &node->parent->right;
}

static struct tree *insert(int key) {
  struct tree *parent = NULL, **place = &root;
  while (*place) {
    parent = *place;
    place = key < parent->key ? &parent->left : &parent->right;
  }
  if (!(*place = malloc(sizeof **place))) abort();
  **place = (struct tree){.parent = parent, .key = key};
  return *place;
}

static void rotate_left(struct tree *node) {
  struct tree *child = node->right;
  *place_of(node) = child;
  child->parent = node->parent;
  node->right = child->left;
#ifndef BUG
  if (node->right) node->right->parent = node;
#endif
  child->left = node;
  node->parent = child;
}

static struct tree *leftmost(struct tree *node) {
  while (node && node->left) node = node->left;
  return node;
}

static struct tree *successor(struct tree *node) {
  if (node->right) return leftmost(node->right);
  while (node->parent && node->parent->right == node) node = node->parent;
  return node->parent;
}

int main(void) {
  while (any()) {
    struct tree *node = insert(any());
    while (node && any()) node = node->parent;
    if (node && node->right) rotate_left(node);
  }
  for (struct tree *node = leftmost(root); node; node = successor(node)) {
    assert(*place_of(node) == node);
    printf("%d\n", node->key);
  }
  for (struct tree *node = root; node;) {
    if (node->left || node->right) {
      node = node->left ? node->left : node->right;
    } else {
      struct tree *leaf = node;
      node = leaf->parent;
      *place_of(leaf) = NULL;
      free(leaf);
    }
  }
}
