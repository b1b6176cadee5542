// A queue of jobs on <sys/queue.h>, from which some are cancelled. -DBUG reads a job after freeing it.
#include <stdlib.h>
#include <sys/queue.h>

#include "input.h"

struct job {
  int id;
  TAILQ_ENTRY(job) link;
};
TAILQ_HEAD(jobs, job);

static void submit(struct jobs *queue, int id) {
  struct job *job = malloc(sizeof *job);
  if (!job) abort();
  job->id = id;
  if (any())
    TAILQ_INSERT_TAIL(queue, job, link);
  else
    TAILQ_INSERT_HEAD(queue, job, link);
}

static void cancel(struct jobs *queue, int id) {
  for (struct job *job = TAILQ_FIRST(queue), *next; job; job = next) {
    next = TAILQ_NEXT(job, link);
    if (job->id != id) continue;
    TAILQ_REMOVE(queue, job, link);
    free(job);
#ifdef BUG
    next = TAILQ_NEXT(job, link);
#endif
  }
}

int main(void) {
  struct jobs queue = TAILQ_HEAD_INITIALIZER(queue);
  while (any()) {
    if (any())
      submit(&queue, any());
    else
      cancel(&queue, any());
  }
  while (!TAILQ_EMPTY(&queue)) {
    struct job *last = TAILQ_LAST(&queue, jobs);
    TAILQ_REMOVE(&queue, last, link);
    free(last);
  }
}
