// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
struct account { int balance; pthread_mutex_t mutex; };
int main(void) {
  struct account a = {0}, b;
  pthread_mutex_init(&a.mutex, NULL);
  b = a;
  lock(&b.mutex);
  unlock(&b.mutex);
}
