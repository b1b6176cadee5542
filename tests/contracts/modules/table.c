// A hash table with chains and keys that it owns, a set of bits, and a matrix with a block for each row.
#include <stdlib.h>
#include <string.h>

struct pair {
  char* key;
  int value;
  struct pair* next;
};
struct table {
  size_t size;
  struct pair** chains;
};

static size_t hash(const char* key) {
  size_t sum = 0;
  while (*key) sum = sum * 31 + (unsigned char)*key++;
  return sum;
}

struct table* table_new(size_t size) {  // true
  struct table* table = size > 0 ? malloc(sizeof *table) : NULL;
  if (!table) return NULL;
  *table = (struct table){size, calloc(size, sizeof(struct pair*))};
  if (table->chains) return table;
  free(table);
  return NULL;
}

int table_get(const struct table* table, const char* key, int* value) {  // true
  for (const struct pair* pair = table->chains[hash(key) % table->size]; pair; pair = pair->next) {
    if (strcmp(pair->key, key) != 0) continue;
    if (value) *value = pair->value;
    return 1;
  }
  return 0;
}

int table_put(struct table* table, const char* key, int value) {  // true
  struct pair** chain = &table->chains[hash(key) % table->size];
  struct pair* pair = malloc(sizeof *pair);
  if (!pair) return -1;
  *pair = (struct pair){strdup(key), value, *chain};
  if (!pair->key) {
    free(pair);
    return -1;
  }
  *chain = pair;
  return 0;
}

void table_free(struct table* table) {  // true
  for (size_t i = 0; i < table->size; i++) {
    for (struct pair *pair = table->chains[i], *next; pair; pair = next) {
      next = pair->next;
      free(pair->key);
      free(pair);
    }
  }
  free(table->chains);
  free(table);
}

int table_put_carelessly(struct table* table, const char* key) {  // false
  struct pair* pair = calloc(1, sizeof *pair);
  if (!pair || !(pair->key = strdup(key))) return -1;
  pair->next = table->chains[0];
  table->chains[0] = pair;
  return 0;
}

struct bits {
  unsigned count;
  unsigned char* bytes;
};

struct bits* bits_new(unsigned count) {  // true
  struct bits* bits = malloc(sizeof *bits);
  if (!bits || !(bits->bytes = calloc((count + 7) / 8, 1))) abort();
  bits->count = count;
  return bits;
}

void bits_set(struct bits* bits, unsigned index) {  // true
  if (index < bits->count) bits->bytes[index / 8] |= 1 << index % 8;
}

void bits_free(struct bits* bits) {  // true
  free(bits->bytes);
  free(bits);
}

struct matrix {
  int rows, columns;
  double** cells;
};

struct matrix* matrix_new(int rows, int columns) {  // true
  struct matrix* matrix = malloc(sizeof *matrix);
  if (!matrix || rows < 1 || columns < 1 || !(matrix->cells = calloc(rows, sizeof(double*)))) abort();
  for (int i = 0; i < rows; i++) {
    if (!(matrix->cells[i] = calloc(columns, sizeof(double)))) abort();
  }
  matrix->rows = rows;
  matrix->columns = columns;
  return matrix;
}

void matrix_free(struct matrix* matrix) {  // true
  for (int i = 0; i < matrix->rows; i++) free(matrix->cells[i]);
  free(matrix->cells);
  free(matrix);
}
