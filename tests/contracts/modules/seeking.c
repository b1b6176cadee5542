// A correct list with a current cell, which fails if its caller seeks a cell that is not in it.
#include <stdlib.h>

struct node {
  struct node* next;
  int key;
};
struct list {
  struct node* head;
  int size;
  struct node* current;
};

struct list* list_new(void) {  // not false
  return calloc(1, sizeof(struct list));
}

struct node* list_add(struct list* list, int key) {  // not false
  struct node* node = malloc(sizeof *node);
  if (!node) return 0;
  node->key = key;
  node->next = list->head;
  list->head = node;
  list->size++;
  return node;
}

void list_rewind(struct list* list) {  // not false
  list->current = list->head;
}

void list_step(struct list* list) {  // not false
  if (list->current) list->current = list->current->next;
}

void list_seek(struct list* list, struct node* node) {  // not false
  list->current = node;
}

void list_stop(struct list* list) {  // not false
  list->current = 0;
}

struct node* list_take(struct list* list) {  // not false
  struct node* node = list->head;
  if (!node) return 0;
  if (list->current == node) list->current = 0;
  list->head = node->next;
  node->next = 0;
  list->size--;
  return node;
}

void node_free(struct node* node) {  // not false
  free(node);
}

void list_delete(struct list* list) {  // not false
  if (!list->current) return;
  struct node** link = &list->head;
  while (*link != list->current) link = &(*link)->next;
  *link = list->current->next;
  free(list->current);
  list->current = *link;
  list->size--;
}

void list_free(struct list* list) {  // not false
  while (list->head) {
    struct node* node = list->head;
    list->head = node->next;
    free(node);
  }
  free(list);
}
