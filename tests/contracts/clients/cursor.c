// Clients of modules/cursor.c, which hold cells of its list across calls and give it a destructor.
#include <stdio.h>
#include <stdlib.h>

struct roster;
struct entry;
struct roster* roster_new(void (*release)(void*));
struct entry* roster_add(struct roster* roster, void* value);
void roster_remove(struct roster* roster, struct entry* entry);
void roster_free(struct roster* roster);

static void wipe_and_free(void* value) {
  *(int*)value = 0;
  free(value);
}
static void frees_some(void* value) {
  if (rand() % 2) free(value);
}

static struct entry* add(struct roster* roster, void* value) {
  struct entry* entry = roster && value ? roster_add(roster, value) : NULL;
  if (!entry) abort();
  return entry;
}

static void fill_and_free(void (*release)(void*), size_t size) {
  struct roster* roster = roster_new(release);
  for (int i = 0; i < 1000; i++) add(roster, malloc(size));
  roster_free(roster);
}

void gives_it_free(void) { fill_and_free(free, 1); }  // true

void gives_it_a_destructor(void) { fill_and_free(wipe_and_free, sizeof(int)); }  // true

void gives_it_one_for_larger_values(void) { fill_and_free(wipe_and_free, 1); }  // unknown

void gives_it_one_that_loses_values(void) { fill_and_free(frees_some, 1); }  // unknown

void removes_an_earlier_entry(void) {  // true
  struct roster* roster = roster_new(free);
  struct entry* first = add(roster, malloc(1));
  struct entry* second = add(roster, malloc(1));
  add(roster, malloc(1));
  roster_remove(roster, first);
  roster_remove(roster, second);
  roster_free(roster);
}

void removes_an_entry_twice(void) {  // unknown
  struct roster* roster = roster_new(free);
  struct entry* first = add(roster, malloc(1));
  add(roster, malloc(1));
  roster_remove(roster, first);
  roster_remove(roster, first);
  roster_free(roster);
}

void uses_a_released_value(void) {  // unknown
  struct roster* roster = roster_new(free);
  char* value = malloc(1);
  roster_remove(roster, add(roster, value));
  *value = 0;
  roster_free(roster);
}

void lets_it_free_a_stream(void) {  // unknown
  struct roster* roster = roster_new(free);
  add(roster, malloc(1));
  add(roster, fopen("/dev/null", "r"));
  roster_free(roster);
}

void lets_it_free_a_variable(void) {  // unknown
  static int value;
  struct roster* roster = roster_new(free);
  roster_remove(roster, add(roster, &value));
  roster_free(roster);
}
