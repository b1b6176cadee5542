// Lists whose cells belong to the callers: a ring through a head, a ring with a sentinel in a handle, and a list whose
// cells know their owner.
#include <stddef.h>
#include <stdlib.h>

struct ring {
  struct ring *next, *prev;
};

void ring_init(struct ring* head) { head->next = head->prev = head; }  // true

void ring_insert(struct ring* head, struct ring* cell) {  // true
  cell->next = head->next;
  cell->prev = head;
  head->next->prev = cell;
  head->next = cell;
}

void ring_remove(struct ring* cell) {  // true
  cell->prev->next = cell->next;
  cell->next->prev = cell->prev;
}

size_t ring_size(const struct ring* head) {  // true
  size_t size = 0;
  for (const struct ring* cell = head->next; cell != head; cell = cell->next) size++;
  return size;
}

struct item {
  struct item *next, *prev;
  struct chain* owner;
  int key;
};
struct chain {
  int count;
  struct item end;
};

void chain_init(struct chain* chain) {  // true
  chain->count = 0;
  chain->end = (struct item){&chain->end, &chain->end, chain, 0};
}

void item_init(struct item* item, int key) { *item = (struct item){NULL, NULL, NULL, key}; }  // true

void chain_add(struct chain* chain, struct item* item) {  // true
  item->next = &chain->end;
  item->prev = chain->end.prev;
  item->prev->next = item;
  chain->end.prev = item;
  item->owner = chain;
  chain->count++;
}

void chain_remove(struct item* item) {  // true
  item->prev->next = item->next;
  item->next->prev = item->prev;
  item->owner->count--;
  item->owner = NULL;
}

struct token {
  struct token* next;
  int kind;
};
struct tokens {
  struct token* sentinel;
};

struct tokens* tokens_new(void) {  // true
  struct tokens* tokens = malloc(sizeof *tokens);
  if (!tokens || !(tokens->sentinel = malloc(sizeof(struct token)))) abort();
  tokens->sentinel->next = tokens->sentinel;
  return tokens;
}

void tokens_add(struct tokens* tokens, int kind) {  // true
  struct token* token = malloc(sizeof *token);
  if (!token) return;
  *token = (struct token){tokens->sentinel->next, kind};
  tokens->sentinel->next = token;
}

void tokens_free(struct tokens* tokens) {  // true
  for (struct token *token = tokens->sentinel->next, *next; token != tokens->sentinel; token = next) {
    next = token->next;
    free(token);
  }
  free(tokens->sentinel);
  free(tokens);
}
