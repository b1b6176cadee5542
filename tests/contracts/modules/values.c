// Values with a tag, which says what a union owns, and with a count of references.
#include <stdlib.h>
#include <string.h>

enum kind { NUMBER, TEXT, BOX };
struct value {
  enum kind kind;
  union {
    long number;
    char* text;
    struct box* box;
  } as;
};
struct box {
  int references;
  size_t size;
  unsigned char bytes[];
};

static struct value* value_of(enum kind kind) {
  struct value* value = calloc(1, sizeof *value);
  if (!value) abort();
  value->kind = kind;
  return value;
}

struct value* value_number(long number) {  // true
  struct value* value = value_of(NUMBER);
  value->as.number = number;
  return value;
}

struct value* value_text(const char* text) {  // true
  struct value* value = value_of(TEXT);
  if (!(value->as.text = strdup(text))) abort();
  return value;
}

struct box* box_new(size_t size) {  // true
  struct box* box = size < 1 << 20 ? calloc(1, sizeof *box + size) : NULL;
  if (box) *box = (struct box){1, size};
  return box;
}

int box_sum(const struct box* box) {  // true
  int sum = 0;
  for (size_t i = 0; i < box->size; i++) sum += box->bytes[i];
  return sum;
}

void box_retain(struct box* box) { box->references++; }  // true

void box_release(struct box* box) {  // true
  if (--box->references == 0) free(box);
}

size_t value_size(const struct value* value) { return value->kind == TEXT ? strlen(value->as.text) : 0; }  // true

void value_free(struct value* value) {  // true
  if (value->kind == TEXT) free(value->as.text);
  free(value);
}

void value_set_number(struct value* value, long number) {  // not true
  value->kind = NUMBER;
  value->as.number = number;
}
