// verdict: true
#include "../concurrent.h"
struct job { int input, output, is_done; };
static struct job* pending;
static void* serve(void* unused) {
  for (;;) {
    lock(&guard); while (!pending) pthread_cond_wait(&changed, &guard); struct job* job = pending; pending = NULL; unlock(&guard);
    job->output = job->input;
    lock(&guard); job->is_done = 1; pthread_cond_broadcast(&changed); unlock(&guard);
  }
}
int main(void) {
  pthread_detach(start(serve, NULL));
  while (any()) {
    struct job* job = fresh(sizeof *job);
    lock(&guard); pending = job; pthread_cond_broadcast(&changed); while (!job->is_done) pthread_cond_wait(&changed, &guard); unlock(&guard);
    printf("%d", job->output);
    free(job);
  }
}
