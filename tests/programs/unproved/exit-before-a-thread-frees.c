// options: --property memcleanup --malloc-never-fails
// verdict: false(valid-memcleanup)
// today: unknown
// says: may be left allocated
#include "../concurrent.h"
static void* work(void* unused) { free(malloc(1)); return unused; }
int main(void) { leave_it_to_proofs(); start(work, NULL); }
