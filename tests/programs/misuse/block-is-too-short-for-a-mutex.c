// verdict: false(valid-deref)
#include "../concurrent.h"
int main(void) { pthread_mutex_t* mutex = fresh(sizeof *mutex - 8); pthread_mutex_init(mutex, NULL); free(mutex); }
