// verdict: true
#include "../concurrent.h"
struct job { struct job* next; void (*run)(void*); void* argument; };
static struct job* jobs;
static void release(void* block) { free(block); }
static void* work(void* unused) {
  while (any()) {
    lock(&guard); struct job* job = jobs; if (job) jobs = job->next; unlock(&guard);
    if (job) { job->run(job->argument); free(job); }
  }
  return unused;
}
int main(void) {
  start_any_number(work, NULL);
  while (any()) {
    struct job* job = fresh(sizeof *job);
    job->run = release; job->argument = fresh(4);
    lock(&guard); job->next = jobs; jobs = job; unlock(&guard);
  }
}
