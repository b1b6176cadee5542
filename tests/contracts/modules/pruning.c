// A correct tree, which fails if its caller passes the iterator of another tree.
#include <stdlib.h>

struct node {
  struct node *left, *right;
  int key;
  struct node* parent;
};
struct tree {
  struct node* root;
  int size;
};
struct iterator {
  struct node* current;
};

struct tree* tree_new(void) {  // not false
  return calloc(1, sizeof(struct tree));
}

struct node* tree_add(struct tree* tree, int key) {  // not false
  struct node *above = 0, **link = &tree->root;
  while (*link) {
    above = *link;
    link = key < above->key ? &above->left : &above->right;
  }
  struct node* node = calloc(1, sizeof *node);
  if (!node) return 0;
  node->key = key;
  node->parent = above;
  return *link = node;
}

void iterator_init(struct iterator* i, struct tree* tree) {  // not false
  i->current = tree->root;
  while (i->current && i->current->left) i->current = i->current->left;
}

void iterator_at(struct iterator* i, struct node* node) {  // not false
  i->current = node;
}

void iterator_next(struct iterator* i) {  // not false
  struct node* node = i->current;
  if (!node) return;
  if (node->right) {
    for (node = node->right; node->left;) node = node->left;
    i->current = node;
    return;
  }
  while (node->parent && node->parent->right == node) node = node->parent;
  i->current = node->parent;
}

void iterator_left(struct iterator* i) {  // not false
  if (i->current) i->current = i->current->left;
}

static void drop(struct node* node) {
  if (node) {
    drop(node->left);
    drop(node->right);
    free(node);
  }
}

void tree_prune(struct tree* tree, struct node* node) {  // not false
  if (!node->parent)
    tree->root = 0;
  else if (node->parent->left == node)
    node->parent->left = 0;
  else
    node->parent->right = 0;
  drop(node);
}

void iterator_prune(struct tree* tree, struct iterator* i) {  // not false
  struct node* node = i->current;
  if (node) {
    i->current = node->parent;
    tree_prune(tree, node);
  }
}

void tree_free(struct tree* tree) {  // not false
  drop(tree->root);
  free(tree);
}
