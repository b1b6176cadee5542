// What all models share. They are compiled for 32 and for 64 bits, and hold for any Linux target of that width. They
// use no header of the system.
#ifndef CAIRN_BASICS_H
#define CAIRN_BASICS_H

#include "cairn.h"

typedef __PTRDIFF_TYPE__ ssize_t;
typedef int wchar_t;
typedef unsigned long long cairn_natural;

#define NULL ((void *)0)
#define EOF (-1)
#define SIZE_MAX __SIZE_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-LONG_MAX - 1)
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-LLONG_MAX - 1)
/// No text from outside is longer: it would not fit the address space beside a copy of itself.
#define LONGEST_TEXT (PTRDIFF_MAX / 4)

enum {
  LAST_ERRNO = 133,
  ENOENT = 2,
  EIO = 5,
  EBADF = 9,
  ENOMEM = 12,
  EEXIST = 17,
  EINVAL = 22,
  ESPIPE = 29,
  EDOM = 33,
  ERANGE = 34,
  EOVERFLOW = 75
};

/// A second name of a function.
#define ALIAS(name, function) extern __typeof__(function) name __attribute__((alias(#function)))
/// For a function whose loops only walk over a string that __cairn_known has checked. Proofs follow them to the end.
#define UNROLLED __attribute__((section("unrolled")))

extern _Thread_local int __cairn_errno;
/// A program that never looks at errno does not get the variable.
#define SET_ERRNO(number)                                                    \
  do {                                                                       \
    if (__cairn_program_uses("__errno_location")) __cairn_errno = (number); \
  } while (0)
/// In proofs, where a run may or may not set it.
#define MAY_SET_ERRNO() SET_ERRNO((int)__cairn_any(INT_MIN, INT_MAX))
/// Whether a call succeeds that may fail at the environment's whim.
#define SUCCEEDS() __cairn_input(CAIRN_SUCCESS, 0, 1)
#define EITHER() __cairn_any(0, 1)
#define LENGTH(text) __cairn_scan_text(text, SIZE_MAX, 0)
#define WIDE_LENGTH(text) __cairn_scan_wide_text(text, SIZE_MAX, 0)

// A program's own definitions of these four replace the models in the library too, as they do in glibc.
void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* block, size_t size);
void free(void* block);

/// Whether an allocation of this size fails.
static _Bool is_refused(size_t size) {
  if (__cairn_rules_are_c()) {
    if (size > PTRDIFF_MAX) {
      SET_ERRNO(ENOMEM);
      return 1;
    }
  }
  if (__cairn_allocation_may_fail()) {
    if (!__cairn_input(CAIRN_ALLOCATION, 0, 1)) {
      SET_ERRNO(ENOMEM);
      return 1;
    }
  }
  return 0;
}

/// SIZE_MAX if it does not fit.
static size_t product(size_t count, size_t size) {
  size_t total = 0;
  return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

#endif
