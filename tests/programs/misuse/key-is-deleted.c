// verdict: false(valid-call)
// says: has been deleted
#include "../concurrent.h"
int main(void) { pthread_key_t key; pthread_key_create(&key, NULL); pthread_key_delete(key); pthread_getspecific(key); }
