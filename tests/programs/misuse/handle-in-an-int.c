// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
#include "../concurrent.h"
int main(void) { const int self = pthread_self(); assert(pthread_equal(self, pthread_self())); }
