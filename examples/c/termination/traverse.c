// Walks a tree by recursion, and with a stack. -DBUG pushes a node itself in place of its right child.
#include <stdlib.h>

#include "../input.h"

struct tree {
  struct tree *left, *right;
};
struct stack {
  struct tree *tree;
  struct stack *below;
};

static struct tree *build(int height) {
  if (height <= 0 || any()) return NULL;
  struct tree *node = malloc(sizeof *node);
  if (!node) abort();
  node->left = build(height - 1);
  node->right = build(height - 1);
  return node;
}

static int has_fork(const struct tree *node) {
  return node && ((node->left && node->right) || has_fork(node->left) || has_fork(node->right));
}

static struct stack *push(struct stack *below, struct tree *tree) {
  if (!tree) return below;
  struct stack *top = malloc(sizeof *top);
  if (!top) abort();
  *top = (struct stack){tree, below};
  return top;
}

int main(void) {
  struct tree *root = build(any());
  int forks = has_fork(root);
  for (struct stack *stack = push(NULL, root); stack;) {
    struct stack top = *stack;
    free(stack);
    stack = push(top.below, top.tree->left);
#ifdef BUG
    if (top.tree->right) stack = push(stack, top.tree);
    top.tree->left = NULL;
#else
    stack = push(stack, top.tree->right);
    free(top.tree);
#endif
  }
  return forks;
}
