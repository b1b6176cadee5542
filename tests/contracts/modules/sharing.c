// Blocks that the caller, or one of its callbacks, is still to free.
#include <stdlib.h>
#include <string.h>

struct counted {
  int references;
  struct counted* rest;
};

struct counted* cons(struct counted* rest) {  // not false
  struct counted* cell = malloc(sizeof *cell);
  if (!cell) abort();
  if (rest) rest->references++;
  *cell = (struct counted){1, rest};
  return cell;
}

void release(struct counted* cell) {  // not false
  for (struct counted* rest; cell && --cell->references == 0; cell = rest) {
    rest = cell->rest;
    free(cell);
  }
}

struct item {
  struct item* next;
};
struct cart {
  struct item* items;
};

struct item* item_new(void) { return calloc(1, sizeof(struct item)); }  // true
void item_free(struct item* item) { free(item); }                       // not false
struct cart* cart_new(void) { return calloc(1, sizeof(struct cart)); }  // true

void cart_add(struct cart* cart, struct item* item) {  // true
  item->next = cart->items;
  cart->items = item;
}

void cart_drop(struct cart* cart) {  // not false
  if (cart->items) cart->items = cart->items->next;
}

struct box {
  void* content;
};

struct box* box_new(void* content) {  // not false
  struct box* box = malloc(sizeof *box);
  if (box) box->content = content;
  return box;
}

void box_free(struct box* box) { free(box); }  // not false

void box_free_all(struct box* box) {  // not false
  free(box->content);
  free(box);
}

struct hooks {
  void (*notify)(void);
  long unused[2];
};

void notify(const struct hooks* hooks) {  // not false
  struct hooks copy = *hooks;
  copy.notify();
}

void give(const char* text, void (*take)(void*, int, char*)) { take(NULL, 0, strdup(text)); }  // not false

void give_nothing(const char* text, void (*take)(int)) { take(strdup(text) != NULL); }  // false

char initial(const char* (*name_of)(int)) { return name_of(0)[0]; }  // not false
