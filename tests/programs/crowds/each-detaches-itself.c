// verdict: true
#include "../concurrent.h"
static void* serve(void* request) { pthread_detach(pthread_self()); free(request); return NULL; }
int main(void) { while (any()) start(serve, fresh(8)); }
