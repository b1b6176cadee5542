// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
int main(void) {
  pthread_spinlock_t a, b;
  pthread_spin_init(&a, 0);
  pthread_spin_init(&b, 0);
  b = a;
  pthread_spin_lock(&b);
}
