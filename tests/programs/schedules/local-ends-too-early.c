// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../concurrent.h"
static void* read_it(void* number) { printf("%d", *(int*)number); return NULL; }
static pthread_t launch(void) { int number = 1; return start(read_it, &number); }
int main(void) { pthread_join(launch(), NULL); }
