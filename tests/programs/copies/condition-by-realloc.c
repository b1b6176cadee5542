// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
int main(void) {
  pthread_cond_t* conditions = fresh(sizeof *conditions);
  pthread_cond_init(conditions, NULL);
  pthread_cond_t* more = realloc(conditions, 100 * sizeof *more);
  if (more) pthread_cond_signal(more);
  free(more ? more : conditions);
}
