// A pool of any number of workers, which take jobs from a queue until it is closed. All is freed in the end.
//
// With -DBUG a worker waits with `if` in place of `while`, and may find the queue empty.
#include <pthread.h>
#include <stdlib.h>

#include "../input.h"

struct job {
  struct job *next;
  int number;
};

struct pool {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  struct job *first, *last;
  int is_closed;
};

static struct job *take(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
#ifdef BUG
  if (!pool->first && !pool->is_closed) pthread_cond_wait(&pool->changed, &pool->lock);
#else
  while (!pool->first && !pool->is_closed) pthread_cond_wait(&pool->changed, &pool->lock);
#endif
  struct job *job = pool->first;
  if (job || !pool->is_closed) {
    pool->first = job->next;
    if (!pool->first) pool->last = NULL;
  }
  pthread_mutex_unlock(&pool->lock);
  return job;
}

static void *work(void *pool) {
  for (struct job *job; (job = take(pool));) {
    job->number++;
    free(job);
  }
  return NULL;
}

static void submit(struct pool *pool) {
  struct job *job = calloc(1, sizeof *job);
  if (!job) return;
  pthread_mutex_lock(&pool->lock);
  if (pool->last) pool->last->next = job;
  else pool->first = job;
  pool->last = job;
  pthread_cond_signal(&pool->changed);
  pthread_mutex_unlock(&pool->lock);
}

int main(void) {
  const int size = any();
  if (size < 1 || size > 1000) return 1;
  pthread_t *workers = malloc(size * sizeof *workers);
  if (!workers) return 1;
  struct pool pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
  for (int i = 0; i < size; i++) {
    if (pthread_create(&workers[i], NULL, work, &pool) != 0) exit(1);
  }
  while (any()) submit(&pool);

  pthread_mutex_lock(&pool.lock);
  pool.is_closed = 1;
  pthread_cond_broadcast(&pool.changed);
  pthread_mutex_unlock(&pool.lock);
  for (int i = 0; i < size; i++) pthread_join(workers[i], NULL);
  free(workers);
}
