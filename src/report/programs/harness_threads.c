// ---- Only one thread runs at a time, in the turns that the run had.

enum cairn_spot { CAIRN_CALL, CAIRN_SLEEP, CAIRN_ATOMIC, CAIRN_AFTER, CAIRN_EXIT, CAIRN_END, CAIRN_OTHER, CAIRN_GONE };

// A turn ends when its thread comes to this spot: in the call of `function` that has this number, counted by thread.
// Atomic operations count as a function without a name. CAIRN_OTHER is the first spot after the call has returned.
struct cairn_turn {
  int thread;
  enum cairn_spot spot;
  const char* function;
  long call;
};
static const struct cairn_turn cairn_turns[] = {CAIRN_TURNS};
static volatile size_t cairn_now;
static __thread int cairn_self;
static __thread int cairn_depth;  // of atomic functions and sections, in which no turn ends

UNCHECKED static int cairn_is_forced(void) { return cairn_now < COUNT(cairn_turns); }

// The sanitizers must not see this as synchronisation. If a turn does not end for two seconds, all threads are let go.
UNCHECKED static void cairn_await_turn(void) {
  static const struct timespec nap = {0, 100000};
  const int error = errno;
  for (size_t seen = cairn_now, naps = 0; seen < COUNT(cairn_turns) && cairn_turns[seen].thread != cairn_self;) {
    syscall(SYS_nanosleep, &nap, NULL);
    naps = seen == cairn_now ? naps + 1 : 0;
    if (naps > 12000) cairn_now = COUNT(cairn_turns);
    seen = cairn_now;
  }
  errno = error;
}

UNCHECKED static int cairn_are_equal(const char* a, const char* b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

UNCHECKED static void cairn_pass(enum cairn_spot spot, const char* function, long call) {
  static __thread const struct cairn_turn* returned_in;
  while (!cairn_depth && cairn_now + 1 < COUNT(cairn_turns) && cairn_turns[cairn_now].thread == cairn_self) {
    const struct cairn_turn* turn = &cairn_turns[cairn_now];
    const int is_the_call = cairn_are_equal(turn->function, function) && turn->call <= call;
    if (spot == CAIRN_AFTER && is_the_call) returned_in = turn;
    const int is_there = turn->spot == CAIRN_OTHER ? spot != CAIRN_AFTER && (turn->call == 0 || returned_in == turn)
                                                   : turn->spot == spot && is_the_call;
    if (!is_there && spot != CAIRN_END) return;
    cairn_now++;
    if (turn->spot == CAIRN_GONE) return;
    cairn_await_turn();
  }
}

UNCHECKED static void cairn_return(const struct cairn_turn* call) { cairn_pass(call->spot, call->function, call->call); }
#define PASS_ON_RETURN(function, call) \
  __attribute__((cleanup(cairn_return), unused)) const struct cairn_turn on_return = {0, CAIRN_AFTER, function, call}

UNCHECKED __attribute__((destructor)) static void cairn_exit(void) { cairn_pass(CAIRN_EXIT, "", 0); }

// A function of the library at whose calls turns may end. The body has its arguments a to d, `calls` and `real`.
#define SCHEDULE(name, ...)                                                                                 \
  extern cairn_function __interceptor_##name __attribute__((weak));                                         \
  cairn_function cairn_##name __asm__(#name);                                                               \
  UNCHECKED intptr_t cairn_##name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f) { \
    extern char __executable_start, etext;                                                                  \
    static __thread long calls;                                                                             \
    const char* const function = #name;                                                                     \
    const char* const caller = __builtin_return_address(0);                                                 \
    cairn_function* real = __interceptor_##name;                                                            \
    if (!real) real = (cairn_function*)dlsym(RTLD_NEXT, function);                                          \
    if (!cairn_ready || caller < &__executable_start || caller >= &etext) return real(a, b, c, d, e, f);    \
    cairn_pass(CAIRN_CALL, function, ++calls);                                                              \
    PASS_ON_RETURN(function, calls);                                                                        \
    __VA_ARGS__                                                                                             \
  }
#define CALL(name, a) \
  (__interceptor_##name ? __interceptor_##name : (cairn_function*)dlsym(RTLD_NEXT, #name))(a, 0, 0, 0, 0, 0)
#define PLAIN return real(a, b, c, d, e, f);
#define ENDING                   \
  cairn_pass(CAIRN_END, "", 0); \
  return real(a, b, c, d, e, f);
// While the turns last, the thread sleeps here and not in the library. `result` is what the call then gives.
#define WAITING(unlock, lock, result)                          \
  extern cairn_function __interceptor_##unlock __attribute__((weak)); \
  extern cairn_function __interceptor_##lock __attribute__((weak));   \
  if (cairn_now + 1 >= COUNT(cairn_turns)) PLAIN               \
  CALL(unlock, b);                                             \
  cairn_pass(CAIRN_SLEEP, function, calls);                    \
  if (!cairn_is_forced() && CAIRN_DEADLOCKS) {                 \
    CALL(lock, b);                                             \
    PLAIN                                                      \
  }                                                            \
  CALL(lock, b);                                               \
  return result;
#define SEMAPHORE                           \
  cairn_pass(CAIRN_SLEEP, function, calls); \
  PLAIN
// The thread that arrives last does not sleep.
#define BARRIER                                \
  const size_t before = cairn_now;             \
  if (!cairn_is_forced()) PLAIN                \
  cairn_pass(CAIRN_SLEEP, function, calls);    \
  if (!cairn_is_forced() && CAIRN_DEADLOCKS) PLAIN \
  return before == cairn_now ? -1 : 0;

static struct cairn_start {
  intptr_t (*function)(intptr_t);
  intptr_t argument;
} cairn_starts[CAIRN_THREADS];

UNCHECKED static intptr_t cairn_run_thread(intptr_t number) {
  cairn_self = (int)number;
  cairn_await_turn();
  const intptr_t result = cairn_starts[number].function(cairn_starts[number].argument);
  cairn_pass(CAIRN_END, "", 0);
  return result;
}

UNCHECKED static void cairn_wrap_thread(intptr_t* function, intptr_t* argument) {
  static intptr_t started;
  if (started + 1 >= CAIRN_THREADS) return;
  cairn_starts[++started].function = (intptr_t(*)(intptr_t))*function;
  cairn_starts[started].argument = *argument;
  *function = (intptr_t)cairn_run_thread;
  *argument = started;
}

#define CREATING(function, argument, failure, ...)                  \
  static const struct cairn_failure failures[] = {__VA_ARGS__};     \
  static long all_calls;                                            \
  if (cairn_fails(failures, &all_calls, caller)) return failure;    \
  cairn_wrap_thread(&function, &argument);                          \
  PLAIN

// With -fno-inline-atomics, GCC calls these.
static __thread long cairn_atomics;
#define ATOMIC(type, name, parameters, body)                 \
  type cairn_##name parameters __asm__("__atomic_" #name);   \
  __attribute__((no_sanitize("thread"))) type cairn_##name parameters { \
    (void)order;                                             \
    cairn_pass(CAIRN_ATOMIC, "", ++cairn_atomics);           \
    PASS_ON_RETURN("", cairn_atomics);                       \
    body                                                     \
  }
#define UPDATE(type, size, name) \
  ATOMIC(type, fetch_##name##_##size, (type * at, type value, int order), return (__sync_fetch_and_##name)(at, value);)
#define ATOMICS(type, size)                                                                                   \
  ATOMIC(type, load_##size, (volatile type * at, int order), __sync_synchronize(); return *at;)               \
  ATOMIC(void, store_##size, (volatile type * at, type value, int order), *at = value; __sync_synchronize();) \
  ATOMIC(type, exchange_##size, (type * at, type value, int order), return (__sync_lock_test_and_set)(at, value);) \
  ATOMIC(_Bool, compare_exchange_##size, (type * at, type * old, type value, int order),                      \
         const type wanted = *old; const type found = (__sync_val_compare_and_swap)(at, wanted, value);         \
         if (found != wanted) *old = found; return found == wanted;)                                          \
  UPDATE(type, size, add) UPDATE(type, size, sub) UPDATE(type, size, and) UPDATE(type, size, or) UPDATE(type, size, xor)

#define UNTRACED UNCHECKED __attribute__((no_instrument_function))

UNTRACED __attribute__((weak)) void __VERIFIER_atomic_begin(void) {
  static __thread long calls;
  cairn_pass(CAIRN_CALL, "__VERIFIER_atomic_begin", ++calls);
  cairn_depth++;
}

UNTRACED __attribute__((weak)) void __VERIFIER_atomic_end(void) {
  static __thread long calls;
  cairn_depth--;
  cairn_pass(CAIRN_AFTER, "__VERIFIER_atomic_end", ++calls);
}

#if CAIRN_ATOMIC_FUNCTIONS
// With -finstrument-functions, a call of a function __VERIFIER_atomic_* counts as an atomic operation. Such a function
// may be static, so its address comes from the table of symbols.
#include <link.h>
#include <sys/mman.h>

static struct cairn_section {
  const void* function;
  int begins, ends;
} cairn_sections[CAIRN_ATOMIC_FUNCTIONS];

UNTRACED __attribute__((constructor(101))) static void cairn_find_sections(void) {
  extern char __executable_start;
  const int file = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY);
  const char* image = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  syscall(SYS_close, file);
  if (image == MAP_FAILED) return;
  const ElfW(Ehdr)* header = (const void*)image;
  const ElfW(Shdr)* parts = (const void*)(image + header->e_shoff);
  const uintptr_t base = header->e_type == ET_DYN ? (uintptr_t)&__executable_start : 0;
  size_t found = 0;
  for (const ElfW(Shdr)* part = parts; part < parts + header->e_shnum; part++) {
    const ElfW(Sym)* symbols = (const void*)(image + part->sh_offset);
    for (size_t i = 0; part->sh_type == SHT_SYMTAB && i < part->sh_size / sizeof *symbols; i++) {
      const char* name = image + parts[part->sh_link].sh_offset + symbols[i].st_name;
      static const char* const wanted[] = {CAIRN_NAMES_OF_ATOMIC_FUNCTIONS};
      size_t known = 0;
      while (known < COUNT(wanted) && !cairn_are_equal(name, wanted[known])) known++;
      if (known == COUNT(wanted) || found == COUNT(cairn_sections)) continue;
      cairn_sections[found++] = (struct cairn_section){(const void*)(base + symbols[i].st_value),
                                                       !cairn_are_equal(name, "__VERIFIER_atomic_end"),
                                                       !cairn_are_equal(name, "__VERIFIER_atomic_begin")};
    }
  }
}

UNTRACED void __cyg_profile_func_enter(void* function, void* caller) {
  (void)caller;
  for (size_t i = 0; i < COUNT(cairn_sections); i++) {
    if (cairn_sections[i].function != function || !cairn_sections[i].begins) continue;
    cairn_pass(CAIRN_ATOMIC, "", ++cairn_atomics);
    cairn_depth++;
  }
}

UNTRACED void __cyg_profile_func_exit(void* function, void* caller) {
  (void)caller;
  for (size_t i = 0; i < COUNT(cairn_sections); i++) {
    if (cairn_sections[i].function != function || !cairn_sections[i].ends) continue;
    cairn_depth--;
    cairn_pass(CAIRN_AFTER, "", cairn_atomics);
  }
}
#endif
