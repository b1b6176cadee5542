// options: --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static void* set(void* unused) { unsetenv("A"); return unused; }
static void* get(void* unused) { getenv("A"); return unused; }
int main(void) { leave_it_to_proofs(); run_both(set, get, NULL); }
