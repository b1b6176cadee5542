// Sorted insertion and removal through a pointer to a pointer. -DBUG forgets to free what it removes.
#include <stdlib.h>

#include "input.h"

struct node {
  int key;
  struct node *next;
};

static void insert(struct node **place, int key) {
  while (*place && (*place)->key < key) place = &(*place)->next;
  struct node *node = malloc(sizeof *node);
  if (!node) return;
  *node = (struct node){key, *place};
  *place = node;
}

static void remove_if(struct node **place, int (*unwanted)(const struct node *)) {
  while (*place) {
    struct node *node = *place;
    if (unwanted(node)) {
      *place = node->next;
#ifndef BUG
      free(node);
#endif
    } else {
      place = &node->next;
    }
  }
}

static int is_odd(const struct node *node) { return node->key % 2 != 0; }
static int always(const struct node *node) { return node != NULL; }

int main(void) {
  struct node *list = NULL;
  while (any()) insert(&list, any());
  remove_if(&list, is_odd);
  remove_if(&list, always);
}
