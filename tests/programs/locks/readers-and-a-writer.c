// verdict: true
// says: "locks":[{"lock":"readers","in_each_block":false,"guards":["list"
#include "../concurrent.h"
static pthread_rwlock_t readers = PTHREAD_RWLOCK_INITIALIZER;
static struct node* list;
static void* look(void* unused) {
  while (any()) { pthread_rwlock_rdlock(&readers); for (struct node* n = list; n && n->data != 5;) n = n->next; pthread_rwlock_unlock(&readers); }
  return unused;
}
int main(void) {
  start_any_number(look, NULL);
  while (any()) {
    struct node* n = any() ? fresh(sizeof *n) : NULL;
    pthread_rwlock_wrlock(&readers);
    if (n) { n->next = list; list = n; } else if ((n = list)) { list = n->next; free(n); }
    pthread_rwlock_unlock(&readers);
  }
}
