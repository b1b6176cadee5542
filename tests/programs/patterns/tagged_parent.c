// options: --malloc-never-fails
// verdict: true
// large: yes
// A tree with its children in an array, and the side of each node in the low bit of its parent pointer.
#include "pattern.h"

struct node { struct node *child[2]; uintptr_t up; };

static struct node *parent_of(const struct node *node) { return (struct node *)(node->up & ~(uintptr_t)1); }

static void attach(struct node *parent, int side, struct node *node) {
  parent->child[side] = node;
  if (node) node->up = (uintptr_t)parent | side;
}

static void lift(struct node *node) {
  struct node *parent = parent_of(node);
  int side = node->up & 1;
  attach(parent_of(parent), parent->up & 1, node);
  attach(parent, side, node->child[!side]);
  attach(node, !side, parent);
}

int main(void) {
  struct node *top = calloc(1, sizeof *top), *node;
  while (any()) {
    int side = 0;
    for (node = top; node->child[side]; side = any() ? 1 : 0) node = node->child[side];
    attach(node, side, calloc(1, sizeof *node));
    if (node != top && parent_of(node) != top && any()) lift(node);
  }
  for (node = top; node;) {
    if (node->child[0] || node->child[1]) {
      node = node->child[!node->child[0]];
      continue;
    }
    struct node *leaf = node;
    if ((node = parent_of(leaf))) node->child[leaf->up & 1] = NULL;
    free(leaf);
  }
}
