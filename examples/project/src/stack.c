// With -DBUG, stack_push loses a node when it cannot copy the text.
#include "stack.h"

#include <stdlib.h>
#include <string.h>

struct node {
  struct node *next;
  char *text;
};

struct stack {
  struct node *top;
  size_t size;
};

struct stack *stack_new(void) { return calloc(1, sizeof(struct stack)); }

bool stack_push(struct stack *stack, const char *text) {
  struct node *node = malloc(sizeof *node);
  if (!node) return false;
  node->text = strdup(text);
  if (!node->text) {
#ifndef BUG
    free(node);
#endif
    return false;
  }
  node->next = stack->top;
  stack->top = node;
  stack->size++;
  return true;
}

char *stack_pop(struct stack *stack) {
  struct node *node = stack->top;
  if (!node) return NULL;
  char *text = node->text;
  stack->top = node->next;
  stack->size--;
  free(node);
  return text;
}

size_t stack_size(const struct stack *stack) { return stack->size; }

void stack_free(struct stack *stack) {
  while (stack->top) free(stack_pop(stack));
  free(stack);
}
