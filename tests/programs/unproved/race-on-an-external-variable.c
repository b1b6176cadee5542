// options: --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
extern int outside;
static void* work(void* unused) { outside = 1; return unused; }
int main(void) { leave_it_to_proofs(); run_both(work, work, NULL); }
