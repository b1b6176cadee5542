// options: --malloc-never-fails
// verdict: false(valid-call)
#include "../concurrent.h"
static void* work(void* unused) { pthread_detach(pthread_self()); return unused; }
int main(void) { start_any_number(work, NULL); }
