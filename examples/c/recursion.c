// A tree that is built, walked, mirrored and freed by recursion. -DBUG frees a left child twice.
#include <stdio.h>
#include <stdlib.h>

#include "input.h"

struct tree {
  int key;
  struct tree *left, *right;
};

static struct tree *insert(struct tree *node, int key) {
  if (!node) {
    if ((node = calloc(1, sizeof *node))) node->key = key;
  } else if (key < node->key) {
    node->left = insert(node->left, key);
  } else {
    node->right = insert(node->right, key);
  }
  return node;
}

static void walk(const struct tree *node, void (*visit)(int)) {
  if (!node) return;
  walk(node->left, visit);
  visit(node->key);
  walk(node->right, visit);
}

static int height(const struct tree *node) {
  if (!node) return 0;
  int left = height(node->left), right = height(node->right);
  return 1 + (left > right ? left : right);
}

static struct tree *mirror(struct tree *node) {
  if (node) *node = (struct tree){node->key, mirror(node->right), mirror(node->left)};
  return node;
}

static void destroy(struct tree *node) {
  if (!node) return;
#ifdef BUG
  struct tree *left = node->left;
  destroy(left);
  destroy(node->right);
  free(left);
#else
  destroy(node->left);
  destroy(node->right);
#endif
  free(node);
}

static void print(int key) { printf("%d\n", key); }

int main(void) {
  struct tree *root = NULL;
  while (any()) root = insert(root, any());
  walk(root, print);
  print(height(mirror(root)));
  destroy(root);
}
