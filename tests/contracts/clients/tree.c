// Clients of modules/tree.c, whose struct they can look into.
#include <stdlib.h>

typedef struct node {
  char* key;
  struct node *left, *right;
} node;

node* tree_insert(node* root, const char* key);
node* tree_find(node* root, const char* key);
node* tree_remove_least(node* root);
void tree_free(node* root);

void reads_what_it_finds(void) {  // true
  char word[] = "ab";
  node* root = NULL;
  while (rand() % 2) root = rand() % 2 ? tree_insert(root, word) : tree_insert(root, "literal");
  const node* found = tree_find(root, word);
  volatile char first = found ? found->key[0] : 0;
  tree_free(tree_remove_least(root));
}

void reads_what_it_has_removed(void) {  // unknown
  node* root = tree_insert(NULL, "a");
  const node* found = tree_find(root, "a");
  root = tree_remove_least(root);
  volatile char first = found ? found->key[0] : 0;
  tree_free(root);
}

void passes_no_string(void) {  // unknown
  char word[2] = {'a', 'b'};
  tree_free(tree_insert(NULL, word));
}

void makes_a_cycle(void) {  // unknown
  node* root = tree_insert(NULL, "a");
  if (root && !root->left) root->left = root;
  tree_free(root);
}

void passes_a_local(void) {  // unknown
  node root = {malloc(1)};
  if (!root.key) return;
  root.key[0] = 0;
  tree_free(&root);
}
