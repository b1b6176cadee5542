// ---- What follows is the same in every harness.

#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread"), unused))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// The values of one function. After the last, those from `again` on repeat.
struct cairn_values {
  const int64_t* values;
  size_t count, again, next;
};

UNCHECKED static int64_t cairn_next(struct cairn_values* queue) {
  if (queue->next == queue->count) queue->next = queue->again;
  return queue->values[queue->next++];
}

// Which call of a function fails, counted from 1, and with which errno. A list ends with a call 0.
struct cairn_failure {
  long call;
  int error;
};

// Calls that the C library makes itself do not count.
UNCHECKED static int cairn_fails(const struct cairn_failure* list, long* calls, const char* caller) {
  extern char __executable_start, etext;
  if (caller < &__executable_start || caller >= &etext) return 0;
  for (++*calls; list->call != 0; list++) {
    if (list->call != *calls) continue;
    errno = list->error;
    return 1;
  }
  return 0;
}

// The run's files lie in a new folder, so that it touches none of yours.
static char cairn_folder[] = "/tmp/cairn-replay-XXXXXX";

UNCHECKED static intptr_t cairn_file(intptr_t name) {
  static char paths[2][sizeof cairn_folder + 20];
  static int turn;
  uint64_t hash = 14695981039346656037U;
  if (*(const char*)name == 0) return name;
  if (turn == 0 && !mkdtemp(cairn_folder)) abort();
  for (size_t i = 0, length = strlen((const char*)name); i < length; i++)
    hash = (hash ^ ((const unsigned char*)name)[i]) * 1099511628211U;
  turn = turn % 2 + 1;
  sprintf(paths[turn - 1], "%s/%016llx", cairn_folder, (unsigned long long)hash);
  return (intptr_t)paths[turn - 1];
}

// These go to the system directly, since the library's functions may be replaced below.
UNCHECKED static void cairn_write(long descriptor, const char* bytes, size_t count) {
  if (descriptor < 0 || syscall(SYS_write, descriptor, bytes, count) != (long)count) abort();
}

UNCHECKED static void cairn_give_file(const char* name, const char* bytes, size_t count) {
  const long descriptor = syscall(SYS_openat, AT_FDCWD, cairn_file((intptr_t)name), O_WRONLY | O_CREAT, 0600);
  cairn_write(descriptor, bytes, count);
  syscall(SYS_close, descriptor);
}

UNCHECKED static void cairn_give_input(const char* bytes, size_t count) {
  syscall(SYS_close, 0);
  cairn_write(syscall(SYS_memfd_create, "input", 0), bytes, count);
  syscall(SYS_lseek, 0, 0L, SEEK_SET);
}

// Starts the program again with the run's arguments. Each then moves to the heap, where the sanitizer knows its end.
UNCHECKED static void cairn_give_arguments(char** given, const char* const* wanted) {
  static char* volatile kept[1024];
  size_t same = 0;
  while (given[same] && wanted[same] && strcmp(given[same], wanted[same]) == 0) same++;
  if (given[same] || wanted[same]) {
    execv("/proc/self/exe", (char* const*)wanted);
    abort();
  }
  for (size_t i = 0; i < same && i < COUNT(kept); i++) given[i] = kept[i] = strdup(given[i]);
}

// A function of the library whose arguments and result are integers or pointers. The sanitizer's version comes first.
typedef intptr_t cairn_function(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);
#define REPLACE(name, failure, first, second, ...)                                                          \
  extern cairn_function __interceptor_##name __attribute__((weak));                                         \
  cairn_function cairn_##name __asm__(#name);                                                               \
  UNCHECKED intptr_t cairn_##name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f) { \
    static const struct cairn_failure failures[] = {__VA_ARGS__};                                           \
    static long calls;                                                                                      \
    if (cairn_fails(failures, &calls, cairn_ready ? __builtin_return_address(0) : NULL)) return failure;    \
    cairn_function* real = __interceptor_##name;                                                            \
    if (!real) real = (cairn_function*)dlsym(RTLD_NEXT, #name);                                             \
    return real(first, second, c, d, e, f);                                                                 \
  }
// The same for one that takes a format.
#define REPLACE_PRINTING(name, parameters, call, ...)                         \
  int cairn_##name parameters __asm__(#name);                                 \
  UNCHECKED int cairn_##name parameters {                                     \
    static const struct cairn_failure failures[] = {__VA_ARGS__};             \
    static long calls;                                                        \
    if (cairn_fails(failures, &calls, __builtin_return_address(0))) return -1; \
    va_list list;                                                             \
    va_start(list, format);                                                   \
    const int result = v##name call;                                          \
    va_end(list);                                                             \
    return result;                                                            \
  }
__attribute__((unused)) static int cairn_ready;
#define OWN_FILE(name) (cairn_ready ? cairn_file(name) : (name))

__attribute__((weak)) void __VERIFIER_assume(int condition) {
  if (!condition) _Exit(0);
}
__attribute__((weak)) void __CPROVER_assume(int condition) {
  if (!condition) _Exit(0);
}

static void cairn_error(void) {
  cairn_write(2, "The error call is reached.\n", 27);
  abort();
}
__attribute__((weak)) void reach_error(void) { cairn_error(); }
__attribute__((weak)) void __VERIFIER_error(void) { cairn_error(); }
__attribute__((weak)) void ___sl_error(const char* message) {
  (void)message;
  cairn_error();
}

UNCHECKED const char* __asan_default_options(void) {
  return "detect_stack_use_after_return=1:handle_abort=1:allocator_may_return_null=1:strict_string_checks=1";
}
