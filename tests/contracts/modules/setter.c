// A correct list that frees its values only if it is told to, so a setter leaves the old value to the caller.
#include <stdlib.h>

struct node {
  struct node* next;
  int key;
  void* data;
};
struct list {
  struct node* head;
  int size;
  void (*dtor)(void*);
};

struct list* list_new(void (*d)(void*)) {  // not false
  struct list* list = calloc(1, sizeof *list);
  if (list) list->dtor = d;
  return list;
}

struct list* list_new_owning(void) {  // not false
  return list_new(free);
}

void list_set_dtor(struct list* list, void (*d)(void*)) {  // not false
  list->dtor = d;
}

struct node* list_add(struct list* list, void* d) {  // not false
  struct node* node = calloc(1, sizeof *node);
  if (!node) return 0;
  node->data = d;
  node->next = list->head;
  list->head = node;
  list->size++;
  return node;
}

void list_replace(struct list* list, struct node* node, void* d) {  // not false
  if (list->dtor && node->data != d) list->dtor(node->data);
  node->data = d;
}

void node_set(struct node* node, void* d) {  // not false
  node->data = d;
}

void* list_steal(struct list* list) {  // not false
  struct node* node = list->head;
  if (!node) return 0;
  void* d = node->data;
  list->head = node->next;
  list->size--;
  free(node);
  return d;
}

void list_clear(struct list* list) {  // not false
  while (list->head) {
    void* d = list_steal(list);
    if (list->dtor) list->dtor(d);
  }
}

void list_free(struct list* list) {  // not false
  list_clear(list);
  free(list);
}
