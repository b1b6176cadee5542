// options: --malloc-never-fails
// verdict: true
#include "../concurrent.h"
static pthread_cond_t* event;
static void* work(void* unused) { lock(&guard); while (event) pthread_cond_wait(event, &guard); unlock(&guard); return unused; }
int main(void) {
  pthread_cond_t* own = event = fresh(sizeof *own);
  const pthread_t thread = start(work, NULL);
  lock(&guard); event = NULL; pthread_cond_broadcast(own); unlock(&guard);
  pthread_cond_destroy(own);
  free(own);
  pthread_join(thread, NULL);
}
