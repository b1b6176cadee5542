// A doubly linked queue with a handle and a counter.
#include <stdlib.h>

struct link {
  struct link *before, *after;
  void *value;
};
struct deque {
  struct link *first, *last;
  size_t size;
};

struct deque* deque_new(void) { return calloc(1, sizeof(struct deque)); }  // true

int deque_push(struct deque* deque, void* value) {  // true
  struct link* link = malloc(sizeof *link);
  if (!link) return 0;
  *link = (struct link){deque->last, NULL, value};
  if (deque->last) {
    deque->last->after = link;
  } else {
    deque->first = link;
  }
  deque->last = link;
  deque->size++;
  return 1;
}

void* deque_shift(struct deque* deque) {  // true
  struct link* link = deque->first;
  if (!link) return NULL;
  void* value = link->value;
  deque->first = link->after;
  *(deque->first ? &deque->first->before : &deque->last) = NULL;
  deque->size--;
  free(link);
  return value;
}

void deque_free(struct deque* deque) {  // true
  while (deque->size > 0) deque_shift(deque);
  free(deque);
}

void deque_reverse(struct deque* deque) {  // true
  for (struct link* link = deque->first; link; link = link->before) {
    struct link* after = link->after;
    link->after = link->before;
    link->before = after;
  }
  struct link* first = deque->first;
  deque->first = deque->last;
  deque->last = first;
}

void deque_append(struct deque* to, struct deque* from) {  // true
  if (!from->first) return;
  from->first->before = to->last;
  *(to->last ? &to->last->after : &to->first) = from->first;
  to->last = from->last;
  to->size += from->size;
  *from = (struct deque){0};
}

void deque_visit_backwards(const struct deque* deque, void (*visit)(void*)) {  // true
  for (struct link* link = deque->last; link; link = link->before) visit(link->value);
}

void deque_forget(struct deque* deque) {  // false
  if (deque->size > 2) *deque = (struct deque){0};
}

void* deque_pop_too_late(struct deque* deque) {  // false
  struct link* link = deque->last;
  if (!link) return NULL;
  deque->last = link->before;
  *(deque->last ? &deque->last->after : &deque->first) = NULL;
  deque->size--;
  free(link);
  return link->value;
}

// Its callers may have to know that the queue is not empty.
void* deque_front(const struct deque* deque) { return deque->first->value; }  // unknown
