// A skip list of three levels, with the links in an array. -DBUG unlinks a node from its lowest level only.
#include <stdlib.h>

#include "input.h"

enum { LEVELS = 3 };

struct node {
  int key;
  struct node *next[LEVELS];
};

// The search on each level stops, at the latest, where that on the level above did. With sorted keys it would anyway,
// but Cairn does not track their order.
static void search(struct node *head, int key, struct node **before) {
  struct node *node = head, *limit = NULL;
  for (int level = LEVELS - 1; level >= 0; level--) {
    while (node->next[level] != limit && node->next[level]->key < key) node = node->next[level];
    before[level] = node;
    limit = node->next[level];
  }
}

static void insert(struct node *head, int key) {
  struct node *before[LEVELS], *node = calloc(1, sizeof *node);
  if (!node) return;
  node->key = key;
  search(head, key, before);
  for (int level = 0; level < LEVELS && (level == 0 || any()); level++) {
    node->next[level] = before[level]->next[level];
    before[level]->next[level] = node;
  }
}

static void pop(struct node *head) {
  struct node *first = head->next[0];
  for (int level = 0; level < LEVELS && head->next[level] == first; level++) {
    head->next[level] = first->next[level];
#ifdef BUG
    break;
#endif
  }
  free(first);
}

int main(void) {
  struct node head = {0};
  while (any()) {
    if (head.next[0] && any())
      pop(&head);
    else
      insert(&head, any());
  }
  while (head.next[0]) pop(&head);
}
