// Runs a program natively many times, each time in a child process with other random inputs. `check.py` links this file
// with `--wrap` for `main`, the allocators and `__assert_fail`. The exit status is 1 if some run has a fault.
#define _GNU_SOURCE
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kRuns = 40, kMostSlowRuns = 2, kMostDraws = 3000, kLargestBlock = 1 << 24, kFaulty = 1, kSlow = 99 };

static unsigned seed;
static int zeros_in_100;
static int largest;
static int draws;
static bool allocation_may_fail;

static int below(int bound) { return rand_r(&seed) % bound; }

// Loops go on while an input is not 0, and indices are small, so each run has its own share of zeros and its own range.
int __VERIFIER_nondet_int(void) {
  static const int extremes[] = {INT_MIN, INT_MAX, -1, 127, 128, 255, 256, 1000, 65536};
  if (++draws > kMostDraws || below(100) < zeros_in_100) return 0;
  if (below(40) == 0) return extremes[below(sizeof extremes / sizeof *extremes)];
  return below(12) == 0 ? -below(largest) : 1 + below(largest);
}
char __VERIFIER_nondet_char(void) { return (char)__VERIFIER_nondet_int(); }
int __wrap_rand(void) { return __VERIFIER_nondet_int() & INT_MAX; }

static _Noreturn void call_error(void) {
  if (getenv("ERROR_CALL_IS_FAULT") == NULL) _exit(0);
  fputs("the error call is reached\n", stderr);
  _exit(kFaulty);
}
void __wrap___assert_fail(void) { call_error(); }
__attribute__((weak)) void reach_error(void) { call_error(); }
__attribute__((weak)) void __VERIFIER_error(void) { call_error(); }
__attribute__((weak)) void ___sl_error(void) { call_error(); }
__attribute__((weak)) void __VERIFIER_plot(void) {}
__attribute__((weak)) void ___sl_break(void) {}
__attribute__((weak)) void ___sl_enable_debugging_of(void) {}
__attribute__((weak)) void __VERIFIER_assume(int condition) {
  if (!condition) _exit(0);
}

static bool fails(double size) {
  if (size > kLargestBlock) _exit(0);
  return allocation_may_fail && below(12) == 0;
}
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void* __real_realloc(void* block, size_t size);
void* __wrap_malloc(size_t size) { return fails(size) ? NULL : __real_malloc(size); }
void* __wrap_calloc(size_t count, size_t size) {
  return fails((double)count * size) ? NULL : __real_calloc(count, size);
}
void* __wrap_realloc(void* block, size_t size) { return fails(size) ? NULL : __real_realloc(block, size); }

static char* random_text(int length) {
  static const char* const alphabets[] = {"0123456789  \n", "1234 \n-", "ab \n",
                                          "abcxyz019 \t\n,;:=\"'\\()[]{}+-*/.%#"};
  const char* letters = alphabets[below(sizeof alphabets / sizeof *alphabets)];
  char* text = __real_calloc(length + 1, 1);
  for (int i = 0; i < length; ++i) text[i] = letters[below(strlen(letters))];
  return text;
}

static void give_up(int signal_number) { _exit(signal_number == SIGPROF ? kSlow : 0); }

int __real_main(int argc, char** argv);

static int run(unsigned number) {
  static char* arguments[5] = {"program"};
  seed = number * 2654435761U;
  zeros_in_100 = (int[]){3, 10, 25, 50}[number % 4];
  largest = (int[]){2, 4, 10, 40, 300}[number % 5];
  allocation_may_fail = number % 3 == 0 && getenv("ALLOCATION_MAY_FAIL") != NULL;
  const int count = 1 + below(4);
  for (int i = 1; i < count; ++i) arguments[i] = random_text(below(largest));
  char* input = random_text(below(8 * largest));
  dup2(memfd_create("input", 0), STDIN_FILENO);
  pwrite(STDIN_FILENO, input, strlen(input), 0);
  free(input);
  signal(SIGABRT, give_up);
  signal(SIGPROF, give_up);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 60000}, NULL);
  __real_main(count, arguments);
  return 0;
}
void __real_exit(int status);
void __wrap_exit(void) { __real_exit(0); }

int __wrap_main(void) {
  for (unsigned number = 1, slow = 0; number <= kRuns && slow < kMostSlowRuns; ++number) {
    if (fork() == 0) return run(number);
    int status = 0;
    wait(&status);
    if (WIFEXITED(status) && WEXITSTATUS(status) == kSlow) {
      ++slow;
    } else if (status != 0) {
      _exit(kFaulty);
    }
  }
  _exit(0);
}
