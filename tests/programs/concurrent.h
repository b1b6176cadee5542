// What many of the programs with threads need.
#include <pthread.h>
#include <stdatomic.h>

#include "common.h"

#define lock pthread_mutex_lock
#define unlock pthread_mutex_unlock

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t other = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static inline void* fresh(size_t size) {
  void* block = calloc(1, size);
  if (!block) exit(1);
  return block;
}

static inline pthread_t start(void* (*function)(void*), void* argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, function, argument) != 0) exit(1);
  return thread;
}

static inline void run_both(void* (*first)(void*), void* (*second)(void*), void* argument) {
  const pthread_t a = start(first, argument);
  const pthread_t b = start(second, argument);
  pthread_join(a, NULL);
  pthread_join(b, NULL);
}

// The search does not guess the input that gets past this, so only a proof sees what follows.
static inline void leave_it_to_proofs(void) {
  unsigned x = any();
  x *= 2654435761U;
  x ^= x >> 15;
  if (x * 2246822519U != 0x12345679U) _Exit(0);
}

static inline void start_any_number(void* (*function)(void*), void* argument) {
  while (any()) pthread_detach(start(function, argument));
}
