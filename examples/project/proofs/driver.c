// Uses a stack in every way that its header allows.
#include <assert.h>
#include <stdlib.h>

#include "stack.h"

int __VERIFIER_nondet_int(void);

int main(void) {
  struct stack *stack = stack_new();
  if (!stack) return 0;
  while (__VERIFIER_nondet_int()) {
    if (__VERIFIER_nondet_int()) {
      stack_push(stack, "word");
    } else if (stack_size(stack) > 0) {
      char *text = stack_pop(stack);
      assert(text != NULL);
      free(text);
    }
  }
  stack_free(stack);
}
