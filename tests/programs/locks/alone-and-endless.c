// options: --property termination
// verdict: false(termination)
#include "../concurrent.h"
int main(void) {
  lock(&guard);
  while (pthread_mutex_trylock(&guard) != 0) continue;
}
