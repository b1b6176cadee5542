// verdict: false(valid-call)
// says: a lock is overwritten
#include "../concurrent.h"
int main(void) {
  pthread_spinlock_t a;
  pthread_spin_init(&a, 0);
  pthread_spin_lock(&a);
  a = 1;
}
