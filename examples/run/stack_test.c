// A test of examples/project/src/stack.c, with one call that it should not make.
#include "stack.h"

int main(void) {
  struct stack *stack = stack_new();
  char text[] = "a";
  for (; text[0] < 'd'; ++text[0]) stack_push(stack, text);
  stack_free(stack);
  stack_size(stack);
  return 0;
}
