// Clients of modules/deque.c that know its struct only by name.
#include <stdlib.h>

struct deque;
struct deque* deque_new(void);
int deque_push(struct deque* deque, void* value);
void* deque_shift(struct deque* deque);
void deque_free(struct deque* deque);
void deque_reverse(struct deque* deque);
void deque_visit_backwards(const struct deque* deque, void (*visit)(void*));
void* deque_front(const struct deque* deque);
int more(void) { return rand() % 2; }

static void ignore(void* value) { (void)value; }

void fills_and_drains(void) {  // true
  static int value;
  struct deque* deque = deque_new();
  if (!deque) return;
  for (int i = 0; i < 1000 && more(); i++) {
    deque_push(deque, &value);
    if (more()) deque_shift(deque);
    deque_reverse(deque);
  }
  deque_visit_backwards(deque, ignore);
  deque_free(deque);
}

void ignores_failure(void) {  // unknown
  deque_free(deque_new());
}

void forgets_to_free(void) {  // unknown
  struct deque* deque = deque_new();
  if (deque) deque_push(deque, NULL);
}

void frees_twice(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  deque_free(deque);
  deque_free(deque);
}

void frees_only_the_handle(void) {  // unknown
  struct deque* deque = deque_new();
  if (deque) deque_push(deque, NULL);
  free(deque);
}

void loses_a_value(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  deque_push(deque, malloc(1));
  deque_free(deque);
}

void owns_its_values(void) {  // true
  struct deque* deque = deque_new();
  if (!deque) return;
  for (int i = 0; i < 1000 && more(); i++) {
    int* value = malloc(sizeof *value);
    if (value && !deque_push(deque, value)) free(value);
    deque_reverse(deque);
  }
  for (int* value; (value = deque_shift(deque)); free(value)) *value = 0;
  deque_free(deque);
}

void takes_its_values_for_larger(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  for (int i = 0; i < 2; i++) {
    int* value = i ? malloc(sizeof *value) : malloc(2 * sizeof *value);
    if (value && !deque_push(deque, value)) free(value);
  }
  for (int* value; (value = deque_shift(deque)); free(value)) value[1] = 0;
  deque_free(deque);
}

void pushes_a_value_twice(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  int* value = malloc(sizeof *value);
  if (value && (!deque_push(deque, value) || !deque_push(deque, value))) abort();
  while ((value = deque_shift(deque))) free(value);
  deque_free(deque);
}

void frees_values_that_are_none(void) {  // unknown
  static int value;
  struct deque* deque = deque_new();
  if (!deque) return;
  deque_push(deque, &value);
  deque_visit_backwards(deque, free);
  deque_free(deque);
}

void looks_inside(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  volatile char byte = ((char*)deque)[23];
  deque_free(deque);
}

void calls_what_has_no_contract(void) {  // unknown
  struct deque* deque = deque_new();
  if (!deque) return;
  deque_front(deque);
  deque_free(deque);
}

void fails_by_itself(void) {  // false
  free(&(int){0});
  deque_new();
}
