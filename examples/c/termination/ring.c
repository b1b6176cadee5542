// Walks once round a cyclic list. -DBUG waits for a null pointer, which a ring does not have.
#include <stdlib.h>

#include "../input.h"

struct node {
  struct node *next;
  int value;
};

static struct node head = {&head, 0};

int main(void) {
  size_t length = (unsigned)any();
  for (size_t i = 0; i < length; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node) abort();
    *node = (struct node){head.next, any()};
    head.next = node;
  }
  int largest = 0;
#ifdef BUG
  for (struct node *node = head.next; node; node = node->next) {
#else
  for (struct node *node = head.next; node != &head; node = node->next) {
#endif
    if (node->value > largest) largest = node->value;
  }
  return largest;
}
