// The start and the end of the process, and its environment: parts of stdlib.h, setjmp.h and locale.h.
#include "library.h"

enum { MOST_ARGUMENTS_IN_A_RUN = 1000, MOST_VARIABLES_IN_A_RUN = 64, MOST_EXIT_HANDLERS = 32 };

/// The arguments of `main`.
char** __cairn_texts(int count) {
  if (!__cairn_proving()) {
    if (count > MOST_ARGUMENTS_IN_A_RUN) __cairn_assume(0);
  }
  char** texts = __cairn_allocate_environment(((size_t)count + 1) * sizeof *texts);
  for (int i = 0; i < count; i++) {
    if (__cairn_proving()) {
      texts[i] = environment_text(__cairn_any(0, LONGEST_TEXT));
    } else {
      texts[i] = environment_text(__cairn_text_argument());
    }
  }
  texts[count] = NULL;
  return texts;
}

char** environ;

/// For a program that looks at all its variables.
char** __cairn_environment(void) {
  if (__cairn_proving()) return environ = __cairn_texts((int)__cairn_any(0, INT_MAX - 1));
  char* found[MOST_VARIABLES_IN_A_RUN + 1];
  size_t count = 0;
  for (int length = 0; (length = __cairn_text_next_variable()) >= 0; count++) {
    __cairn_assume(count < MOST_VARIABLES_IN_A_RUN);
    found[count] = environment_text(length);
  }
  found[count++] = NULL;
  environ = __cairn_allocate_environment(count * sizeof *found);
  __cairn_copy(environ, found, count * sizeof *found);
  return environ;
}

/// Only runs keep track of the values that were handed out: a variable has one place until it is set.
static struct variable {
  struct variable* next;
  char* name;
  char* value;
}* known_variables;

/// The link to the variable, or the null link at the end of the list.
static struct variable** link_to_variable(const char* name) {
  struct variable** link = &known_variables;
  while (*link && __cairn_compare_text((*link)->name, name, SIZE_MAX) != 0) link = &(*link)->next;
  return link;
}

/// Runs only. The value is in the buffer.
static char* value_of_variable(const char* name, size_t length) {
  struct variable** link = link_to_variable(name);
  if (*link) return (*link)->value;
  char* value = environment_text(length);
  pass_name(name);
  *link = __cairn_allocate_environment(sizeof **link);
  **link = (struct variable){NULL, environment_text(LENGTH(name)), value};
  return value;
}

/// No thread may change the environment while another uses it. To a proof about threads, this byte stands for it.
static volatile char environment_byte;
#define WITH_THREADS(statement)                           \
  do {                                                    \
    if (__cairn_program_uses("pthread_create")) statement; \
    if (__cairn_program_uses("thrd_create")) statement;    \
  } while (0)

char* getenv(const char* name) {
  pass_name(name);
  const int present = (int)__cairn_input(CAIRN_VARIANT, 0, 1);
  if (__cairn_proving()) {
    WITH_THREADS((void)environment_byte);
    if (!present) return NULL;
    // Each call gives a copy here, so a write would not reach the others.
    char* value = environment_text(__cairn_any(0, LONGEST_TEXT));
    __cairn_protect(value);
    return value;
  }
  const int length = __cairn_text_variable(present);
  return length < 0 ? NULL : value_of_variable(name, length);
}
ALIAS(secure_getenv, getenv);

static int set_variable(const char* name, const char* value) {
  if (__cairn_program_uses("environ")) __cairn_unsupported("changing a variable in a program that uses 'environ'");
  const size_t length = LENGTH(name);
  if (length == 0 || __cairn_scan(name, length, '=') < length) {
    SET_ERRNO(EINVAL);
    return -1;
  }
  const size_t count = value ? LENGTH(value) : 0;
  if (__cairn_proving()) {
    WITH_THREADS(environment_byte = 0);
    return 0;
  }
  __cairn_text_clear();
  push_bytes(name, length + (value != NULL));
  push_bytes(value, count);
  __cairn_text_set_variable();
  struct variable** link = link_to_variable(name);
  if (*link) *link = (*link)->next;
  return 0;
}

int setenv(const char* name, const char* value, int overwrite) {
  LENGTH(value);
  if (!overwrite && getenv(name)) return 0;
  return is_refused(0) ? -1 : set_variable(name, value);
}

int unsetenv(const char* name) { return set_variable(name, NULL); }

/// No command is run. In runs it changes no file, and it may end with any status.
int system(const char* command) {
  if (command) LENGTH(command);
  if (__cairn_proving()) {
    MAY_SET_ERRNO();
    return (int)__cairn_any(-1, 0xFFFF);
  }
  if (!command) return 1;
  return (int)__cairn_input(CAIRN_VALUE, 0, 255) << 8;
}

static void (*exit_handlers[MOST_EXIT_HANDLERS])(void);
static int exit_handler_count;

int atexit(void (*handler)(void)) {
  if (exit_handler_count == MOST_EXIT_HANDLERS) __cairn_unsupported("a 33rd call of 'atexit'");
  exit_handlers[exit_handler_count++] = handler;
  return 0;
}

UNROLLED void __cairn_run_exit_handlers(void) {
  for (int rounds = 0; exit_handler_count > 0; rounds++) {
    if (rounds == MOST_EXIT_HANDLERS) __cairn_unsupported("a 33rd call of 'atexit'");
    exit_handlers[--exit_handler_count]();
  }
}

void exit(int status) {
  __cairn_require(status);
  __cairn_finish();
  __cairn_exit();
}

void _exit(int status) {
  __cairn_require(status);
  __cairn_exit();
}
ALIAS(_Exit, _exit);

static void (*quick_exit_handlers[MOST_EXIT_HANDLERS])(void);
static int quick_exit_handler_count;

int at_quick_exit(void (*handler)(void)) {
  if (quick_exit_handler_count == MOST_EXIT_HANDLERS) __cairn_unsupported("a 33rd call of 'at_quick_exit'");
  quick_exit_handlers[quick_exit_handler_count++] = handler;
  return 0;
}

void quick_exit(int status) {
  while (quick_exit_handler_count > 0) quick_exit_handlers[--quick_exit_handler_count]();
  _exit(status);
}

void abort(void) {
  if (__cairn_program_uses("signal") || __cairn_program_uses("__sysv_signal")) raise(SIGABRT);
  __cairn_exit();
}

/// `setjmp` has stored the first two words.
void longjmp(void** buffer, int value) { __cairn_unwind(buffer[0], (long)buffer[1], value ? value : 1); }
ALIAS(_longjmp, longjmp);
ALIAS(siglongjmp, longjmp);
ALIAS(__longjmp_chk, longjmp);

/// Only the locale "C" is modelled. In runs it is the user's too, and no other is installed.
char* setlocale(int category, const char* name) {
  __cairn_require(category);
  if (!name || __cairn_compare_text(name, "C", 2) == 0 || __cairn_compare_text(name, "POSIX", 6) == 0) return "C";
  RUNS_ONLY("a proof about a locale other than \"C\"");
  return *name ? NULL : "C";
}

const void* localeconv(void) {
  static const struct {
    const char* decimal_point;
    const char* other_texts[9];
    char numbers[14];
  } conventions = {".",
                   {"", "", "", "", "", "", "", "", ""},
                   {127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127}};
  return &conventions;
}
