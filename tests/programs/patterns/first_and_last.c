// options: --malloc-never-fails
// verdict: true
// Appending through a pointer to the last cell and by walking, building by mutual recursion, freeing by recursion.
#include "pattern.h"

struct cell { struct cell *next; };
struct list { struct cell *first, *last; };

static struct cell *make(struct cell *next) {
  struct cell *cell = malloc(sizeof *cell);
  cell->next = next;
  return cell;
}

static struct cell *odd(void);
static struct cell *even(void) { return any() ? make(odd()) : NULL; }
static struct cell *odd(void) { return make(even()); }

static void release(struct cell *cell) {
  if (cell->next) release(cell->next);
  free(cell);
}

static void append(struct list *list) {
  struct cell *cell = make(NULL);
  if (list->last) list->last->next = cell; else list->first = cell;
  list->last = cell;
}

int main(void) {
  struct list list = {0};
  append(&list);
  append(&list);
  while (any()) append(&list);
  struct cell *cell = list.first;
  while (cell->next) cell = cell->next;
  cell->next = odd();
  release(list.first);
}
