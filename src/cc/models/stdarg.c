// stdarg.h
#include "library.h"

/// A pointer and an integer of its width are passed alike.
static int passed_as(int kind) {
  return kind != CAIRN_POINTER ? kind : sizeof(void*) == sizeof(int) ? CAIRN_INT : CAIRN_LONG_LONG;
}

static int kind_of(const struct cairn_argument* argument) {
  if (argument->kind == CAIRN_SPENT)
    __cairn_misuse("the 'va_list' was used up by an earlier call, which needs a copy from 'va_copy'");
  return argument->kind;
}

/// What `va_arg` becomes.
void* __cairn_next_argument(struct cairn_argument** list, size_t size, size_t is_real) {
  struct cairn_argument* next = *list;
  if (kind_of(next) == CAIRN_NO_MORE) __cairn_misuse("'va_arg' asks for more arguments than were passed");
  const int wanted = !is_real                 ? (size > sizeof(int) ? CAIRN_LONG_LONG : CAIRN_INT)
                     : size == sizeof(double) ? CAIRN_DOUBLE
                                              : CAIRN_LONG_DOUBLE;
  if (passed_as(next->kind) != wanted) __cairn_misuse("the argument does not have the type that 'va_arg' asks for");
  *list = next + 1;
  return next;
}

/// What `__cairn_arguments_of` becomes where a list is passed by its address.
struct cairn_argument* __cairn_spend_arguments(struct cairn_argument** list) {
  static const struct cairn_argument spent = {.kind = CAIRN_SPENT};
  struct cairn_argument* left = *list;
  *list = (struct cairn_argument*)&spent;
  return left;
}
