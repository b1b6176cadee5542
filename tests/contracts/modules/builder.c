// A string builder in a struct of the caller's, and a vector of strings that it owns.
#include <stdlib.h>
#include <string.h>

struct builder {
  char* text;
  size_t length, capacity;
};

int builder_init(struct builder* builder) {  // true
  builder->length = 0;
  builder->capacity = 8;
  builder->text = calloc(8, 1);
  if (!builder->text) abort();
  return 0;
}

void builder_release(struct builder* builder) { free(builder->text); }  // true

int builder_add(struct builder* builder, const char* bytes, size_t count) {  // true
  if (builder->length + count + 1 > builder->capacity) {
    const size_t capacity = 2 * (builder->length + count + 1);
    char* text = realloc(builder->text, capacity);
    if (!text) return -1;
    builder->text = text;
    builder->capacity = capacity;
  }
  memcpy(builder->text + builder->length, bytes, count);
  builder->length += count;
  builder->text[builder->length] = 0;
  return 0;
}

int builder_add_text(struct builder* builder, const char* text) { return builder_add(builder, text, strlen(text)); }  // true

char* builder_copy(const struct builder* builder) { return strdup(builder->text); }  // true

struct words {
  char** items;
  int count, room;
};

struct words* words_new(void) { return calloc(1, sizeof(struct words)); }  // true

int words_add(struct words* words, const char* word) {  // true
  if (words->count == words->room) {
    const int room = words->room ? 2 * words->room : 2;
    char** items = realloc(words->items, room * sizeof *items);
    if (!items) return -1;
    words->items = items;
    words->room = room;
  }
  char* copy = strdup(word);
  if (!copy) return -1;
  words->items[words->count++] = copy;
  return 0;
}

int words_find(const struct words* words, const char* word) {  // true
  for (int i = 0; i < words->count; i++) {
    if (strcmp(words->items[i], word) == 0) return i;
  }
  return -1;
}

void words_free(struct words* words) {  // true
  if (!words) return;
  for (int i = 0; i < words->count; i++) free(words->items[i]);
  free(words->items);
  free(words);
}

void words_free_all_but_one(struct words* words) {  // false
  for (int i = 1; i < words->count; i++) free(words->items[i]);
  free(words->items);
  free(words);
}
