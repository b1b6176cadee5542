// Treiber's stack, which any number of threads share without a lock.
//
// A thread that pops may still look at a cell that another has popped already. So popped cells are kept on a second
// list, and the program is safe. With -DBUG they are freed at once, and that look is a use after free.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "../input.h"

struct cell {
  struct cell *next;
  struct cell *next_retired;
  int value;
};

static struct cell *_Atomic top;
static struct cell *_Atomic retired;

static void push(int value) {
  struct cell *cell = malloc(sizeof *cell);
  if (!cell) return;
  cell->value = value;
  struct cell *old = atomic_load(&top);
  do cell->next = old;
  while (!atomic_compare_exchange_weak(&top, &old, cell));
}

static void retire(struct cell *cell) {
#ifdef BUG
  free(cell);
#else
  struct cell *old = atomic_load(&retired);
  do cell->next_retired = old;
  while (!atomic_compare_exchange_weak(&retired, &old, cell));
#endif
}

static int pop(void) {
  struct cell *old = atomic_load(&top);
  while (old && !atomic_compare_exchange_weak(&top, &old, old->next)) continue;
  if (!old) return 0;
  const int value = old->value;
  retire(old);
  return value;
}

static void *work(void *unused) {
  while (any()) {
    if (any()) push(any());
    else pop();
  }
  return unused;
}

int main(void) {
  while (any()) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) == 0) pthread_detach(thread);
  }
  pthread_exit(NULL);
}
