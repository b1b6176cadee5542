// verdict: false(valid-call)
// says: freed with a lock that a thread holds
#include "../concurrent.h"
int main(void) { pthread_mutex_t* mutex = fresh(sizeof *mutex); pthread_mutex_init(mutex, NULL); lock(mutex); free(mutex); }
