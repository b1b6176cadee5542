// options: --malloc-never-fails
// verdict: true
// A doubly linked list whose first cell points back to the last, with deletion during a walk.
#include "pattern.h"

struct cell { struct cell *prev, *next; };

static void unlink_cell(struct cell **head, struct cell *cell) {
  struct cell *behind = cell->next ? cell->next : *head;
  behind->prev = cell->prev;
  if (cell == *head) *head = cell->next; else cell->prev->next = cell->next;
}

int main(void) {
  struct cell *head = NULL;
  while (any()) {
    struct cell *cell = calloc(1, sizeof *cell);
    if (head) (cell->prev = head->prev)->next = cell; else head = cell;
    head->prev = cell;
  }
  while (head) {
    for (struct cell *cell = head, *next; cell; cell = next) {
      next = cell->next;
      if (any()) continue;
      unlink_cell(&head, cell);
      free(cell);
    }
  }
}
