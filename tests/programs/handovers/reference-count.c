// verdict: true
#include "../concurrent.h"
struct shared { atomic_int count; int data; };
static void drop(struct shared* s) { if (atomic_fetch_sub(&s->count, 1) == 1) free(s); }
static void* use(void* s) { while (any()) printf("%d", ((struct shared*)s)->data); drop(s); return NULL; }
int main(void) {
  struct shared* s = fresh(sizeof *s);
  s->count = 1;
  for (int i = 0; i < 3; i++) { s->count++; pthread_detach(start(use, s)); }
  drop(s);
  pthread_exit(NULL);
}
