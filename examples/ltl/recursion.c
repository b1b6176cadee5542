#include "shapes.h"

static void process(struct tree *job) { (void)job; }

// BUG 1 skips the right subtree of a node that has two; BUG 2 starts again at a leaf; BUG 3 cuts leaves off.
void walk(struct tree *node) {
  if (!node) return;
  walk(node->left);
  process(node);
  if (BUG == 2 && !node->left) walk(node);
  if (BUG == 3) node->left = NULL;
  if (BUG != 1 || !node->left) walk(node->right);
}

// BUG 1 closes a cycle on the way back, and opens it again.
struct item *append(struct item *list, struct item *rest) {
  if (!list) return rest;
  struct item *tail = append(list->next, rest);
  if (BUG == 1) list->next = list;
  list->next = tail;
  return list;
}
