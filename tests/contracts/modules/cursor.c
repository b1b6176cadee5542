// A list whose cells its clients hold, with a destructor for their values and an iterator that survives a removal.
#include <stdlib.h>

struct entry {
  struct entry *prev, *next;
  void* value;
};
struct roster {
  struct entry* first;
  unsigned size;
  void (*release)(void*);
};
struct cursor {
  struct entry** link;
  struct entry* current;
};

struct roster* roster_new(void (*release)(void*)) {  // true
  struct roster* roster = calloc(1, sizeof *roster);
  if (roster) roster->release = release;
  return roster;
}

struct entry* roster_add(struct roster* roster, void* value) {  // true
  struct entry* entry = malloc(sizeof *entry);
  if (!entry) return NULL;
  *entry = (struct entry){NULL, roster->first, value};
  if (roster->first) roster->first->prev = entry;
  roster->first = entry;
  roster->size++;
  return entry;
}

void roster_remove(struct roster* roster, struct entry* entry) {  // true
  if (entry->prev) {
    entry->prev->next = entry->next;
  } else {
    roster->first = entry->next;
  }
  if (entry->next) entry->next->prev = entry->prev;
  if (roster->release) roster->release(entry->value);
  free(entry);
  roster->size--;
}

int roster_discard(struct roster* roster, struct entry* entry) {  // true
  struct entry* found = roster->first;
  while (found && found != entry) found = found->next;
  if (found) roster_remove(roster, entry);
  return found != NULL;
}

void roster_free(struct roster* roster) {  // true
  while (roster->first) roster_remove(roster, roster->first);
  free(roster);
}

void cursor_start(struct cursor* cursor, struct roster* roster) {  // true
  cursor->link = &roster->first;
  cursor->current = NULL;
}

struct entry* cursor_next(struct cursor* cursor) {  // true
  if (cursor->current && cursor->current == *cursor->link) cursor->link = &cursor->current->next;
  return cursor->current = *cursor->link;
}

// No precondition may say that the list goes on.
void* cursor_peek(struct cursor* cursor) {  // not true
  return cursor->current ? cursor->current->next->value : NULL;
}

// The fault is on a branch that only a removal behind the cursor's back takes, and no precondition may rule that out.
void* cursor_value(struct cursor* cursor) {  // not true
  struct entry* entry = cursor->current;
  if (!entry) return NULL;
  return (entry == *cursor->link ? entry : NULL)->value;
}
