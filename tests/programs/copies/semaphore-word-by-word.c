// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
#include <semaphore.h>
int main(void) {
  sem_t a, b;
  sem_init(&a, 0, 1);
  for (size_t i = 0; i < sizeof a / sizeof(long); i++) ((long*)&b)[i] = ((long*)&a)[i];
  sem_wait(&b);
}
