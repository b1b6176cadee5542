// verdict: false(valid-deref)
// says: "source":"pthread_create","value":0
// replay: ERROR: AddressSanitizer
#include "../concurrent.h"
static int value, *result;
static void* compute(void* unused) { result = &value; return unused; }
int main(void) { pthread_t thread; if (pthread_create(&thread, NULL, compute, NULL) == 0) pthread_join(thread, NULL); return *result; }
