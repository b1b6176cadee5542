// Structs that keep functions of their clients and of their own, and a parameter with a name that Cairn likes too.
#include <stdlib.h>

typedef int (*comparison)(void*, void*);
struct node {
  struct node* next;
  void* value;
};
struct set {
  struct node* first;
  comparison compare;
};

struct set* set_new(comparison compare) {  // true
  struct set* set = malloc(sizeof *set);
  if (!set) abort();
  *set = (struct set){NULL, compare};
  return set;
}

void set_add(struct set* set, void* value) {  // true
  struct node* node = malloc(sizeof *node);
  if (!node) abort();
  *node = (struct node){set->first, value};
  set->first = node;
}

int set_has(struct set* set, void* key) {  // true
  struct node* node = set->first;
  while (node && set->compare(node->value, key) != 0) node = node->next;
  return node != NULL;
}

int set_is_like(struct set* a, struct set* b) { return a->compare == b->compare; }  // true

comparison second_of(comparison a, comparison b) { return b; }  // true

struct buffer {
  size_t size;
  void* (*allocate)(size_t);
  void (*destroy)(struct buffer*);
};

static void destroy(struct buffer* buffer) { free(buffer); }

struct buffer* buffer_new(void) {  // true
  struct buffer* buffer = malloc(sizeof *buffer);
  if (!buffer) abort();
  *buffer = (struct buffer){0, malloc, destroy};
  return buffer;
}

void buffer_probe(struct buffer* buffer) { free(buffer->allocate(1)); }  // true

void buffer_free(struct buffer* buffer) { free(buffer); }  // true

struct text {
  size_t size;
  char* bytes;
};

struct text* text_new(size_t new_size) {  // true
  struct text* text = malloc(sizeof *text);
  if (text && (text->bytes = calloc(text->size = new_size + 1, 1))) return text;
  free(text);
  return NULL;
}

void text_free(struct text* text) {  // true
  text->bytes[text->size - 1] = 0;
  free(text->bytes);
  free(text);
}
