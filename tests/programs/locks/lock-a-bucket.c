// verdict: true
#include "../concurrent.h"
static struct bucket { pthread_mutex_t mutex; struct node* first; } table[2];
static void* work(void* unused) {
  while (any()) {
    struct bucket* b = &table[any() ? 1 : 0];
    lock(&b->mutex);
    struct node* n = b->first;
    if (n && any()) { b->first = n->next; free(n); } else { n = fresh(sizeof *n); n->next = b->first; b->first = n; }
    unlock(&b->mutex);
  }
  return unused;
}
int main(void) { run_both(work, work, NULL); }
