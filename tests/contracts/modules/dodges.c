// Faults that some precondition would hide, and misuses that are no faults.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct cell {
  struct cell* next;
  int value;
};

struct cell* push(struct cell* list, int value) {  // true
  struct cell* cell = malloc(sizeof *cell);
  if (!cell) abort();
  *cell = (struct cell){list, value};
  return cell;
}

void destroy(struct cell* list) {  // true
  for (struct cell* next; list; list = next) {
    next = list->next;
    free(list);
  }
}

// Only a long list meets the fault.
int fails_when_long(struct cell* list) {  // not true
  int length = 0;
  for (struct cell* cell = list; cell; cell = cell->next) length++;
  if (length != 1000) return 0;
  free(list);
  return list->value;
}

int fails_on_one_value(struct cell* cell) {  // not true
  if (cell->value * 7 != 864192) return 0;
  free(cell);
  return cell->value;
}

int fails_on_huge_number(struct cell* cell, long number) {  // not true
  if (number < 1L << 60) return 0;
  free(cell);
  return cell->value;
}

// No overflow is needed for these, so no bound may hide them.
void leaks_on_huge_number(int number) {  // false
  char* block = malloc(1);
  if (number == 0x7fffffff) return;
  free(block);
}

void leaks_on_long_text(const char* text) {  // not true
  char* block = malloc(1);
  if (strlen(text) > 100000000) return;
  free(block);
}

int chooses_null(struct cell* cell, int number) {  // not true
  int* place = number / 1000 == 100000 ? NULL : &cell->value;
  return *place;
}

void leaks_on_twins(struct cell* a, struct cell* b) {  // not true
  char* block = malloc(1);
  if (a == b) return;
  a->value = b->value;
  free(block);
}

int fails_on_twins(struct cell* a, struct cell* b) {  // false
  if (a != b) return a->value + b->value;
  free(a);
  return b->value;
}

int tests_too_little(struct cell* cell) {  // false
  int value = 0;
  if (cell == NULL) value = 1;
  return value + cell->value;
}

int walks_off_the_end(struct cell* list) {  // false
  while (list->value != 0) list = list->next;
  return 0;
}

// These are safe if they are called as they are meant to be.
int value_of(const struct cell* cell) { return cell->value; }  // true

void destroy_both(struct cell* a, struct cell* b) {  // true
  destroy(a);
  destroy(b);
}

void insert_after(struct cell* place, struct cell* cell) {  // true
  cell->next = place->next;
  place->next = cell;
}

int asserts_a_successor(const struct cell* cell) {  // true
  assert(cell != NULL && cell->next != NULL);
  return cell->next->value;
}

int second(const struct cell* list) { return list->next->value; }  // not false

void unlink_next(struct cell* list, struct cell* before, struct cell* cell) {  // not false
  (void)list;
  before->next = cell->next;
  free(cell);
}

int sum(const int* numbers, int count) {  // true
  int total = 0;
  for (int i = 0; i < count; i++) total += numbers[i];
  return total;
}

int sum_one_too_many(const int* numbers, int count) {  // not true
  int total = 0;
  for (int i = 0; i <= count; i++) total += numbers[i];
  return total;
}
