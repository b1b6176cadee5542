// A cache that evicts the entry that was used least recently. -DBUG leaves `oldest` behind when it unlinks that entry.
#include <stdio.h>
#include <stdlib.h>

#include "input.h"

struct entry {
  int key, value;
  struct entry *older, *newer;
};
struct cache {
  struct entry *newest, *oldest;
  int size, capacity;
};

static void detach(struct cache *cache, struct entry *entry) {
  if (entry->newer)
    entry->newer->older = entry->older;
  else
    cache->newest = entry->older;
  if (entry->older) entry->older->newer = entry->newer;
#ifndef BUG
  if (!entry->older) cache->oldest = entry->newer;
#endif
}

static void attach(struct cache *cache, struct entry *entry) {
  entry->newer = NULL;
  entry->older = cache->newest;
  if (cache->newest)
    cache->newest->newer = entry;
  else
    cache->oldest = entry;
  cache->newest = entry;
}

static void evict(struct cache *cache) {
  struct entry *entry = cache->oldest;
  detach(cache, entry);
  free(entry);
  cache->size--;
}

static int get(struct cache *cache, int key) {
  struct entry *entry = cache->newest;
  while (entry && entry->key != key) entry = entry->older;
  if (entry) {
    detach(cache, entry);
  } else {
    if (cache->size >= cache->capacity && cache->oldest) evict(cache);
    if (!(entry = malloc(sizeof *entry))) exit(1);
    entry->key = key;
    entry->value = any();
    cache->size++;
  }
  attach(cache, entry);
  return entry->value;
}

int main(void) {
  struct cache cache = {.capacity = any()};
  while (any()) printf("%s: %d\n", "value", get(&cache, any()));
  while (cache.oldest) evict(&cache);
}
