// Reverses a list of any length. -DBUG takes the successor after it has turned the pointer round, and so runs in a circle.
#include <stdlib.h>

#include "../input.h"

struct node {
  struct node *next;
};

static struct node *reverse(struct node *rest) {
  struct node *done = NULL;
  while (rest) {
    struct node *next = rest->next;
#ifdef BUG
    rest->next = done ? done : rest;
    next = rest->next;
#else
    rest->next = done;
#endif
    done = rest;
    rest = next;
  }
  return done;
}

int main(void) {
  struct node *list = NULL;
  for (int length = any(); length > 0; length--) {
    struct node *node = malloc(sizeof *node);
    if (!node) abort();
    node->next = list;
    list = node;
  }
  list = reverse(list);
  while (list) {
    struct node *next = list->next;
    free(list);
    list = next;
  }
}
