// A doubly linked list that checks itself against the library's predicate.
//
//   cairn run examples/run/dll.c -- 5
//   cairn run examples/run/dll.c --cflag=-DFORGET_PREV -- 5
#include <cairn/assert.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
  int key;
  struct node *next;
  struct node *prev;
};

static struct node *push(struct node *head, int key) {
  struct node *cell = malloc(sizeof *cell);
  *cell = (struct node){.key = key, .next = head};
  if (head) head->prev = cell;
  return cell;
}

static struct node *erase(struct node *head, int key) {
  struct node *cell = head;
  while (cell && cell->key != key) cell = cell->next;
  if (!cell) return head;
#ifndef FORGET_PREV
  if (cell->next) cell->next->prev = cell->prev;
#endif
  if (cell->prev) {
    cell->prev->next = cell->next;
  } else {
    head = cell->next;
  }
  free(cell);
  return head;
}

int main(int argc, char **argv) {
  const int length = argc > 1 ? atoi(argv[1]) : 5;
  struct node *head = NULL;
  for (int key = 0; key < length; ++key) head = push(head, key);
  head = erase(head, length / 2);
  CAIRN_ASSERT("dll(head, nil)");
  for (struct node *cell = head; cell; cell = cell->next) printf("%d\n", cell->key);
  while (head) head = erase(head, head->key);
  return 0;
}
