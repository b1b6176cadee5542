// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static struct { unsigned long long a : 60, b : 60, c : 60; } flags;
static void* first(void* unused) { flags.a = 1; return unused; }
static void* last(void* unused) { flags.c = 1; return unused; }
int main(void) { leave_it_to_proofs(); run_both(first, last, NULL); }
