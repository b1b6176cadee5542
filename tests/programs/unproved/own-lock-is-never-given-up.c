// options: --property no-data-race --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static int total;
static void* work(void* unused) { lock(fresh(sizeof guard)); for (;;) total = 1; }
int main(void) { leave_it_to_proofs(); run_both(work, work, NULL); }
