// A binary heap in an array that grows, with a comparison of the caller's.
#include <stdlib.h>

typedef int (*compare_fn)(const void*, const void*);
typedef struct {
  void** items;
  unsigned count, room;
  compare_fn compare;
} heap_t;

heap_t* heap_new(compare_fn compare) {  // true
  heap_t* heap = malloc(sizeof *heap);
  if (!heap) return NULL;
  *heap = (heap_t){malloc(4 * sizeof(void*)), 0, 4, compare};
  if (heap->items) return heap;
  free(heap);
  return NULL;
}

void heap_free(heap_t* heap) {  // true
  free(heap->items);
  free(heap);
}

int heap_push(heap_t* heap, void* item) {  // true
  if (heap->count == heap->room) {
    void** items = realloc(heap->items, sizeof(void*) * heap->room * 2);
    if (!items) return 0;
    heap->items = items;
    heap->room *= 2;
  }
  unsigned at = heap->count++;
  for (; at > 0 && heap->compare(item, heap->items[(at - 1) / 2]) < 0; at = (at - 1) / 2)
    heap->items[at] = heap->items[(at - 1) / 2];
  heap->items[at] = item;
  return 1;
}

void* heap_pop(heap_t* heap) {  // true
  if (heap->count == 0) return NULL;
  void *top = heap->items[0], *moved = heap->items[--heap->count];
  unsigned at = 0;
  for (unsigned child; (child = 2 * at + 1) < heap->count; at = child) {
    if (child + 1 < heap->count && heap->compare(heap->items[child + 1], heap->items[child]) < 0) child++;
    if (heap->compare(moved, heap->items[child]) <= 0) break;
    heap->items[at] = heap->items[child];
  }
  heap->items[at] = moved;
  return top;
}

void* heap_at(const heap_t* heap, unsigned index) { return heap->items[index]; }  // true

int heap_reserve(heap_t* heap) {  // false
  heap->items = realloc(heap->items, sizeof(void*) * heap->room * 2);
  heap->room *= 2;
  return heap->items != NULL;
}

// No limit on the index may hide the branch that tests it.
void* heap_at_checked(const heap_t* heap, unsigned index) {  // unknown
  void* item = NULL;
  if (index >= heap->count) item = NULL;
  item = heap->items[index];
  return item;
}
