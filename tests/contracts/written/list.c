// Each function is proved against its contract in list.sl, or is not.
#include <stdlib.h>
#include <string.h>

struct cell {
  struct cell* next;
  int value;
};
static struct cell* kept;
struct cell* fresh(void);

struct cell* push(struct cell* head, int value) {  // true
  struct cell* cell = malloc(sizeof *cell);
  if (!cell) abort();
  *cell = (struct cell){head, value};
  return cell;
}

struct cell* push_twice(struct cell* head) { return push(push(head, 0), 0); }  // unknown

int first(struct cell* head) { return head->value; }  // true

int second(struct cell* head) { return head->next->value; }  // unknown

int length(struct cell* head) {  // true
  int n = 0;
  for (; head; head = head->next) n++;
  return n;
}

struct cell* reverse(struct cell* head) {  // true
  struct cell* done = NULL;
  for (struct cell* next; head; head = next) next = head->next, head->next = done, done = head;
  return done;
}

struct cell* pop(struct cell* head) {  // true
  struct cell* rest = head->next;
  free(head);
  return rest;
}

struct cell* skip(struct cell* head) { return head->next; }  // unknown

void clear(struct cell* head) {  // true
  while (head) head = pop(head);
}

void clear_one(struct cell* head) { free(head); }  // unknown

void anything(struct cell* head) { free(head + 1); }  // unknown

void copy(char* to, const char* from, size_t n) { memcpy(to, from, n); }  // true

void terminate(char* to, size_t n) { to[n] = 0; }  // unknown

void remember(int value) { kept = push(kept, value); }  // true

int recall(void) { return kept ? kept->value : 0; }  // unknown

struct cell* lend(void) {  // unknown
  static struct cell own;
  return &own;
}

void split(char* text) { strtok(text, " "); }  // unknown

typedef void (*callback)(void*);

callback latter(callback a, callback b) { return b; }  // true

callback former(callback a, callback b) { return b; }  // unknown

int are_same(callback a, callback b) { return a == b; }  // unknown

void release(callback destructor, void* item) {  // unknown
  destructor(item);
  if (destructor == free) free(item);
}

struct cell* single(void) { return fresh(); }  // true
