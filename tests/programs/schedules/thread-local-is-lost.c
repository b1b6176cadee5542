// verdict: false(valid-memtrack)
#include "../concurrent.h"
static _Thread_local int* cache;
static void* make(void* unused) { cache = fresh(4); pthread_exit(unused); }
int main(void) { pthread_join(start(make, NULL), NULL); }
