// A search tree that is passed by its root, with keys that it owns.
#include <stdlib.h>
#include <string.h>

typedef struct node {
  char* key;
  struct node *left, *right;
} node;

node* tree_insert(node* root, const char* key) {  // true
  if (!root) {
    root = calloc(1, sizeof *root);
    if (!root || !(root->key = strdup(key))) abort();
  } else if (strcmp(key, root->key) < 0) {
    root->left = tree_insert(root->left, key);
  } else if (strcmp(key, root->key) > 0) {
    root->right = tree_insert(root->right, key);
  }
  return root;
}

node* tree_find(node* root, const char* key) {  // true
  while (root && strcmp(key, root->key) != 0) root = strcmp(key, root->key) < 0 ? root->left : root->right;
  return root;
}

int tree_height(const node* root) {  // true
  if (!root) return 0;
  const int left = tree_height(root->left), right = tree_height(root->right);
  return 1 + (left > right ? left : right);
}

const char* tree_least(const node* root) {  // true
  while (root->left) root = root->left;
  return root->key;
}

node* tree_remove_least(node* root) {  // true
  if (!root) return NULL;
  if (root->left) {
    root->left = tree_remove_least(root->left);
    return root;
  }
  node* rest = root->right;
  free(root->key);
  free(root);
  return rest;
}

void tree_free(node* root) {  // true
  if (!root) return;
  tree_free(root->left);
  tree_free(root->right);
  free(root->key);
  free(root);
}

// A lone cell would do for this one, but a precondition may not bound the size of a tree.
void tree_free_left(node* root) {  // false
  if (!root) return;
  tree_free_left(root->left);
  free(root->key);
  free(root);
}

void tree_rename(node* root, const char* key) {  // false
  char* copy = strdup(key);
  if (copy) root->key = copy;
}
