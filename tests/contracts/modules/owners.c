// A correct list whose cells know it. A caller who seeks a cell of another list may lose that list.
#include <stdlib.h>

struct list;
struct node {
  struct node* next;
  int key;
  struct node* prev;
  struct list* owner;
};
struct list {
  struct node* head;
  int size;
  struct node* cursor;
};

struct list* list_new(void) {  // not false
  return calloc(1, sizeof(struct list));
}

struct node* list_add(struct list* list, int key) {  // not false
  struct node* node = calloc(1, sizeof *node);
  if (!node) return 0;
  node->owner = list;
  node->key = key;
  node->next = list->head;
  if (node->next) node->next->prev = node;
  list->head = node;
  list->size++;
  return node;
}

void node_cancel(struct node* node) {  // not false
  struct list* list = node->owner;
  if (list->cursor == node) list->cursor = node->next;
  if (node->prev)
    node->prev->next = node->next;
  else
    list->head = node->next;
  if (node->next) node->next->prev = node->prev;
  list->size--;
  free(node);
}

void list_rewind(struct list* list) {  // not false
  list->cursor = list->head;
}

struct node* list_step(struct list* list) {  // not false
  struct node* node = list->cursor;
  if (node) list->cursor = node->next;
  return node;
}

void list_seek(struct list* list, struct node* node) {  // not false
  list->cursor = node;
}

void list_drop_current(struct list* list) {  // not false
  if (list->cursor) node_cancel(list->cursor);
}

void list_free(struct list* list) {  // not false
  while (list->head) node_cancel(list->head);
  free(list);
}
