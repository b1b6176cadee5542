// A client of the stack, which is proved with the stack's contracts and without its source.
#include <stdio.h>
#include <stdlib.h>

#include "stack.h"

int main(void) {
  struct stack *stack = stack_new();
  if (!stack) return 1;
  for (int lines = 0; lines < 1000 && getchar() != EOF; lines++) stack_push(stack, "line");
  char *text = stack_pop(stack);
  if (text) puts(text);
  free(text);
  stack_free(stack);
}
