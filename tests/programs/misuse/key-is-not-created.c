// verdict: false(valid-call)
// says: the key has not been created
#include "../concurrent.h"
static pthread_key_t key;
int main(void) { pthread_setspecific(key, &key); return pthread_self() == 0; }
