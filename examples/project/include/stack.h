// A stack of strings, which owns a copy of each.
#ifndef STACK_H
#define STACK_H

#include <stdbool.h>
#include <stddef.h>

struct stack;

/// NULL if there is no memory.
struct stack *stack_new(void);
/// False if there is no memory.
bool stack_push(struct stack *stack, const char *text);
/// The caller frees the string. NULL if the stack is empty.
char *stack_pop(struct stack *stack);
size_t stack_size(const struct stack *stack);
void stack_free(struct stack *stack);

#endif
