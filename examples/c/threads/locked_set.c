// A set as a sorted list with a lock in each cell, which any number of threads walk hand over hand.
//
// With -DBUG a thread lets go of one cell before it has the next, which another may remove meanwhile.
#include <pthread.h>
#include <stdlib.h>

#include "../input.h"

struct cell {
  pthread_mutex_t lock;
  struct cell *next;
  int key;
};

static struct cell set = {PTHREAD_MUTEX_INITIALIZER};

// Gives the last cell with a smaller key, locked.
static struct cell *find(int key) {
  struct cell *before = &set;
  pthread_mutex_lock(&before->lock);
  for (struct cell *at; (at = before->next) && at->key < key; before = at) {
#ifdef BUG
    pthread_mutex_unlock(&before->lock);
    pthread_mutex_lock(&at->lock);
#else
    pthread_mutex_lock(&at->lock);
    pthread_mutex_unlock(&before->lock);
#endif
  }
  return before;
}

static void add(int key) {
  struct cell *cell = malloc(sizeof *cell);
  if (!cell) return;
  pthread_mutex_init(&cell->lock, NULL);
  cell->key = key;
  struct cell *before = find(key);
  cell->next = before->next;
  before->next = cell;
  pthread_mutex_unlock(&before->lock);
}

static void discard(int key) {
  struct cell *before = find(key);
  struct cell *cell = before->next;
  if (cell && cell->key == key) {
    pthread_mutex_lock(&cell->lock);
    before->next = cell->next;
    pthread_mutex_unlock(&cell->lock);
    pthread_mutex_destroy(&cell->lock);
    free(cell);
  }
  pthread_mutex_unlock(&before->lock);
}

static void *work(void *unused) {
  while (any()) {
    if (any()) add(any());
    else discard(any());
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
