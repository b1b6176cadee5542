// Correct functions that fail when they are called in the wrong order, or on the wrong thing. Some faulty ones look
// alike.
#include <stdlib.h>
#include <string.h>

struct link {
  char* buffer;
  char* name;
};

struct link* link_new(void) { return calloc(1, sizeof(struct link)); }  // true

void link_acquire(struct link* link) { link->buffer = malloc(16); }  // not false

void link_release(struct link* link) {  // true
  free(link->buffer);
  link->buffer = NULL;
}

void link_rename(struct link* link, const char* name) { link->name = strdup(name); }  // false

void link_free(struct link* link) {  // not false
  free(link->name);
  free(link);
}

void link_discard(struct link* link, int frees_name) {  // not false
  if (frees_name) free(link->name);
  free(link);
}

struct reply {
  char* text;
  int code;
};

void describe(int code, struct reply* out) {  // not false
  if (code == 2) out->text = strdup("two");
}

// Its second call frees again what the first has freed.
void reply_done(struct reply* reply) { free(reply->text); }  // not false

static char* table;

void start(void) { table = malloc(8); }  // not false

void free_words(char** words) {  // not false
  for (char** word = words; *word; word++) free(*word);
  free(words);
}

size_t new_handle(void) { return (size_t)malloc(8); }  // not false

struct node {
  struct node* next;
  int value;
};
struct queue {
  struct node *head, *tail;
};

struct queue* queue_new(void) { return calloc(1, sizeof(struct queue)); }  // true

void queue_add(struct queue* queue) {  // true
  struct node* node = calloc(1, sizeof *node);
  if (!node) return;
  *(queue->tail ? &queue->tail->next : &queue->head) = node;
  queue->tail = node;
}

// A comparison of two pointers that happen to be null is no test for null.
void queue_pop(struct queue* queue) {  // not false
  struct node* node = queue->head;
  if (queue->head == queue->tail) queue->tail = NULL;
  queue->head = node->next;
  free(node);
}

void queue_free(struct queue* queue) { free(queue); }  // false

int measure(char* buffer, size_t size) {  // not false
  if (buffer == NULL && size == 0) return 1;
  return buffer[0] = 0;
}

int spaces(const char* from, const char* to) {  // not false
  int count = 0;
  while (from != to) count += *from++ == ' ';
  return count;
}
