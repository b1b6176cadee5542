// A registry, a stack and a ring buffer that live in globals or have a fixed size, and hooks for allocation.
#include <stdlib.h>

static void* (*allocate)(size_t) = malloc;
static void (*release)(void*) = free;

void set_hooks(void* (*new_allocate)(size_t), void (*new_release)(void*)) {  // true
  allocate = new_allocate ? new_allocate : malloc;
  release = new_release ? new_release : free;
}

static struct entry {
  int id;
  struct entry* next;
}* registry;

int registry_add(int id) {  // true
  struct entry* entry = allocate(sizeof *entry);
  if (!entry) return -1;
  *entry = (struct entry){id, registry};
  registry = entry;
  return 0;
}

void registry_remove(int id) {  // true
  for (struct entry** at = &registry; *at; at = &(*at)->next) {
    if ((*at)->id != id) continue;
    struct entry* entry = *at;
    *at = entry->next;
    release(entry);
    return;
  }
}

// The registry is empty at the start of a program, but not at the start of each call.
void registry_reset(void) { registry = NULL; }  // false

static int stack[16];
static int top;

int stack_push(int value) {  // true
  if (top == 16) return -1;
  stack[top++] = value;
  return 0;
}

int stack_pop(void) { return top > 0 ? stack[--top] : 0; }  // true

struct ring {
  unsigned head, count;
  int values[8];
};

void ring_init(struct ring* ring) { ring->head = ring->count = 0; }  // true

int ring_put(struct ring* ring, int value) {  // true
  if (ring->count == 8) return -1;
  ring->values[(ring->head + ring->count++) % 8] = value;
  return 0;
}

int ring_get(struct ring* ring, int* value) {  // true
  if (ring->count == 0) return -1;
  *value = ring->values[ring->head];
  ring->head = (ring->head + 1) % 8;
  ring->count--;
  return 0;
}
