// verdict: false(valid-memtrack)
#include "../concurrent.h"
static void* make(void* unused) { return fresh(4); }
int main(void) { pthread_join(start(make, NULL), NULL); }
