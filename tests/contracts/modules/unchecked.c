// Correct functions that leave it to their callers to test whether a structure is empty or full.
#include <stdlib.h>

struct ring {
  struct ring* next;
  int removed;
};

struct ring* ring_add(struct ring* ring) {  // not false
  struct ring* cell = calloc(1, sizeof *cell);
  if (!cell) abort();
  cell->next = ring ? ring->next : cell;
  return (ring ? ring : cell)->next = cell;
}

void ring_remove_next(struct ring* ring) {  // not false
  struct ring* cell = ring->next;
  ring->next = cell->next;
  free(cell);
  ring->removed++;
}

struct queue {
  char* places[8];
  unsigned head, tail;
};

struct queue* queue_new(void) { return calloc(1, sizeof(struct queue)); }              // not false
void queue_put(struct queue* queue) { queue->places[queue->tail++ & 7] = malloc(1); }  // not false
char* queue_take(struct queue* queue) { return queue->places[queue->head++ & 7]; }     // not false

void queue_free(struct queue* queue) {  // not false
  for (int left = 8; left > 0 && queue->head != queue->tail; left--) free(queue_take(queue));
  free(queue);
}

struct cell {
  struct cell* next;
};

void push(struct cell** list) {  // true
  struct cell* cell = malloc(sizeof *cell);
  if (!cell) abort();
  cell->next = *list;
  *list = cell;
}

void advance(struct cell** cursor) { *cursor = (*cursor)->next; }  // not false
