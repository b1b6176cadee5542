// A list with a handle, an iterator and a `void *` in each cell, whose blocks come from an allocator with headers.
#include <stdlib.h>

struct header {
  size_t size, magic;
};
typedef struct _ChainEntry {
  struct _ChainEntry *prev, *next;
  void *value;
} ChainEntry;
typedef struct {
  ChainEntry *head, *tail;
  unsigned len;
  void (*release)(void *);
} chain_t;
struct cursor {
  ChainEntry *at;
};
struct point {
  int x, y;
};

#ifdef HEADERS
static void *checked_malloc(size_t size) {
  struct header *header = malloc(sizeof *header + size);
  *header = (struct header){size, 42};
  return header + 1;
}
static void checked_free(void *block) { free((struct header *)block - 1); }
#define malloc checked_malloc
#define free checked_free
#endif

ChainEntry *chain_push(chain_t *chain, void *value) {
  ChainEntry *entry = malloc(sizeof *entry);
  *entry = (ChainEntry){chain->tail, NULL, value};
  *(chain->tail ? &chain->tail->next : &chain->head) = entry;
  chain->len++;
  return chain->tail = entry;
}

void chain_advance(struct cursor *cursor) { cursor->at = cursor->at->next; }

void chain_clear(chain_t *chain) {
  for (; chain->len > 0; chain->len--) {
    ChainEntry *first = chain->head;
    chain->head = first->next;
    if (chain->release) chain->release(first->value);
    free(first);
  }
  chain->tail = NULL;
}

static void keep(void *value) {}

void *chain_last(chain_t *chain) { return chain->len > 0 ? chain->tail->value : NULL; }

int main(void) {
  struct point origin = {0, 0};
  for (int length = 0; length < 6; ++length) {
    chain_t chain = {.release = keep};
    for (int i = 0; i < length; ++i) chain_push(&chain, i == 2 ? (void *)&origin : "text");
    for (struct cursor cursor = {chain.head}; cursor.at;) chain_advance(&cursor);
    chain_last(&chain);
    chain_clear(&chain);
  }
}
