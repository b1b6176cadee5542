// A hash table of chains. -DBUG hashes with a signed remainder, which is negative for a negative key.
#include <stdlib.h>

#include "input.h"

enum { BUCKETS = 4 };

struct entry {
  int key, value;
  struct entry *next;
};
struct table {
  struct entry *buckets[BUCKETS];
  size_t size;
};

static struct entry **find(struct table *table, int key) {
#ifdef BUG
  struct entry **place = &table->buckets[key % BUCKETS];
#else
  struct entry **place = &table->buckets[(unsigned)key % BUCKETS];
#endif
  while (*place && (*place)->key != key) place = &(*place)->next;
  return place;
}

static void put(struct table *table, int key, int value) {
  struct entry **place = find(table, key);
  if (!*place) {
    if (!(*place = calloc(1, sizeof **place))) return;
    (*place)->key = key;
    table->size++;
  }
  (*place)->value = value;
}

static void erase(struct table *table, int key) {
  struct entry **place = find(table, key), *entry = *place;
  if (!entry) return;
  *place = entry->next;
  free(entry);
  table->size--;
}

int main(void) {
  struct table *table = malloc(sizeof *table);
  if (!table) return 1;
  for (int i = 0; i < BUCKETS; i++) table->buckets[i] = NULL;
  table->size = 0;
  while (any()) {
    const int key = any();
    if (any())
      put(table, key, any());
    else
      erase(table, key);
  }
  for (int i = 0; i < BUCKETS; i++) {
    for (struct entry *entry = table->buckets[i], *next; entry; entry = next) {
      next = entry->next;
      free(entry);
    }
  }
  free(table);
}
