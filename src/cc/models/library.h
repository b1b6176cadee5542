// What the models of rest.c share.
#ifndef CAIRN_LIBRARY_H
#define CAIRN_LIBRARY_H

#include "basics.h"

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
