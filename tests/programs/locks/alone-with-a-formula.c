// options: --ltl 'F terminated'
// verdict: true
#include "../concurrent.h"
#include <errno.h>
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
int main(void) {
  errno = 0;
  for (int n = any(); n > 0 || errno != 0; n--) { pthread_rwlock_wrlock(&table); pthread_rwlock_unlock(&table); }
}
