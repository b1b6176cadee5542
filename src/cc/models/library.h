// What the models share. They are compiled as one unit, for 32 and for 64 bits, and hold for any Linux target of that
// width. They use no header of the system.
#ifndef CAIRN_LIBRARY_H
#define CAIRN_LIBRARY_H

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

enum { SIGABRT = 6 };
int raise(int number);

typedef struct stream {
  int descriptor;
  char access;
  char ended;   ///< A read has met the end. If this is 0, proofs do not know.
  char closed;  ///< only of the three standard streams
  char use;     ///< stands for the buffer and the position, where races are concerned
} FILE;

/// The stream, once it is known to be one, for a call that takes its lock.
static FILE* checked(FILE* stream);
static FILE* standard_input(void);
static int standard_output(void);
static _Bool output_fails(int descriptor);

/// A call has failed at the environment's whim. A file system may give any reason; runs try the usual one first.
static void fail_with(int usual) {
  if (__cairn_program_uses("__errno_location")) {
    const int number = (int)__cairn_input(CAIRN_VARIANT, usual, usual + LAST_ERRNO - 1);
    __cairn_errno = number > LAST_ERRNO ? number - LAST_ERRNO : number;
  }
}

/// What follows differs from system to system, and a run shows only one way. So it makes a choice, if only in name,
/// which keeps it from standing for all runs.
static void depend_on_system(void) {
  if (!__cairn_proving()) __cairn_input(CAIRN_VARIANT, 0, INT_MAX);
}

/// The same where proofs have no model.
#define RUNS_ONLY(construct)                                   \
  do {                                                         \
    if (__cairn_proving()) __cairn_unsupported(construct);     \
    depend_on_system();                                        \
  } while (0)

static int is_blank(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static int lower_case(int c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

/// The difference, as a result of which only the sign is promised.
static int order_of(unsigned char a, unsigned char b) { return __cairn_compare(&a, &b, 1); }

/// Adds the bytes to the buffer of the operating system. Runs only.
static void push_bytes(const char* bytes, size_t count) {
  for (size_t i = 0; i < count; i++) __cairn_text_push(bytes[i]);
}

static void pop_bytes(char* to, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = (char)__cairn_text_pop();
}

/// Reads the string, and in runs puts it into the buffer.
static void pass_name(const char* name) {
  const size_t length = LENGTH(name);
  if (__cairn_proving()) return;
  __cairn_text_clear();
  push_bytes(name, length);
}

/// Puts two strings into the buffer, with a zero byte between them. Runs only.
static void push_pair(const char* first, const char* second) {
  __cairn_text_clear();
  push_bytes(first, LENGTH(first) + 1);
  push_bytes(second, LENGTH(second));
}

/// Writes so many bytes that are not 0: in runs, those of the buffer.
static void take_text(char* to, size_t count) {
  if (__cairn_proving()) {
    __cairn_scramble(to, count, 1, 255);
  } else {
    pop_bytes(to, count);
  }
}

/// The same for any bytes.
static void take_bytes(char* to, size_t count) {
  if (__cairn_proving()) {
    __cairn_scramble(to, count, 0, 255);
  } else {
    pop_bytes(to, count);
  }
}

/// A string of the environment: in runs, what is in the buffer.
static char* environment_text(size_t length) {
  char* text = __cairn_allocate_environment(length + 1);
  take_text(text, length);
  text[length] = 0;
  return text;
}

/// Text that is read one byte at a time: a string if there is one, and otherwise a file. Runs only.
struct source {
  const char* text;
  int descriptor;
  size_t used;
  size_t limit;  ///< on `used`
};

static int next_of(struct source* source) {
  if (source->used >= source->limit) return EOF;
  int c = source->text ? (unsigned char)source->text[source->used] : __cairn_file_read(source->descriptor);
  if (source->text && c == 0) c = EOF;
  if (c != EOF) source->used++;
  return c;
}

static void put_back(struct source* source, int c) {
  if (c == EOF) return;
  source->used--;
  if (!source->text) __cairn_file_unread(source->descriptor, c);
}

#endif
