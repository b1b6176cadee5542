// verdict: false(valid-deref)
#include "../concurrent.h"
static void* work(void* cell) { lock(&guard); ((struct node*)cell)->data = 1; unlock(&guard); return NULL; }
int main(void) {
  pthread_t threads[6];
  struct node* cell = fresh(sizeof *cell);
  for (int i = 0; i < 6; i++) threads[i] = start(work, cell);
  for (int i = 0; i < 5; i++) pthread_join(threads[i], NULL);
  free(cell);
}
