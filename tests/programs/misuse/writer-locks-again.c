// verdict: false(valid-call)
// says: does not hold
#include "../concurrent.h"
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
int main(void) { pthread_rwlock_wrlock(&table); pthread_rwlock_rdlock(&table); pthread_rwlock_unlock(&table); pthread_rwlock_unlock(&table); }
