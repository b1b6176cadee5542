// Clients of modules/callbacks.c. A set has no destructor, so its clients keep it in a static variable.
#include <stdlib.h>

typedef int (*comparison)(void*, void*);
struct set* set_new(comparison compare);
void set_add(struct set* set, void* value);
int set_has(struct set* set, void* key);
int set_is_like(struct set* a, struct set* b);
comparison second_of(comparison a, comparison b);
struct buffer {
  size_t size;
  void* (*allocate)(size_t);
  void (*destroy)(struct buffer*);
};
struct buffer* buffer_new(void);
void buffer_probe(struct buffer* buffer);
void buffer_free(struct buffer* buffer);
struct text* text_new(size_t size);

static int by_value(void* a, void* b) { return *(int*)a != *(int*)b; }
static int by_address(void* a, void* b) { return a != b; }
static int never(void* a, void* b) { return 1; }
static void* from_arena(size_t size) {
  static char arena[1];
  return arena;
}

static int* number(void) {
  int* block = calloc(1, sizeof *block);
  if (!block) abort();
  return block;
}

static void search(int* key) {
  static struct set* volatile set;
  set = set_new(by_value);
  set_add(set, number());
  set_has(set, key);
  free(key);
}

void compares_items(void) { search(number()); }  // true

void compares_with_null(void) { search(NULL); }  // unknown

void takes_all_sets_for_alike(void) {  // unknown
  static struct set* volatile a, * volatile b;
  a = set_new(by_address);
  b = set_new(never);
  if (!set_is_like(a, b)) free(number() + 1);
}

void mistakes_one_callback_for_another(void) {  // unknown
  if (second_of(by_address, never) != by_address) free(number() + 1);
}

void leaves_its_functions_alone(void) {  // true
  struct buffer* buffer = buffer_new();
  buffer_probe(buffer);
  buffer_free(buffer);
}

void destroys_and_frees(void) {  // unknown
  struct buffer* buffer = buffer_new();
  buffer->destroy(buffer);
  buffer_free(buffer);
}

void swaps_its_functions(void) {  // unknown
  struct buffer* buffer = buffer_new();
  buffer->allocate = (void* (*)(size_t))buffer->destroy;
  buffer_probe(buffer);
  buffer_free(buffer);
}

void replaces_a_hook(void) {  // unknown
  struct buffer* buffer = buffer_new();
  buffer->allocate = from_arena;
  buffer_probe(buffer);
  buffer_free(buffer);
}

void loses_a_text(void) { text_new(1); }  // unknown
