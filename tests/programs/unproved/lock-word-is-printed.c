// verdict: false(no-data-race)
// today: unknown
#include "../concurrent.h"
#include <stdio.h>
static int busy;
static void* pass(void* unused) { while (__sync_lock_test_and_set(&busy, 1)) continue; __sync_lock_release(&busy); return unused; }
static void* print(void* unused) { fwrite(&busy, sizeof busy, 1, stdout); return unused; }
int main(void) { leave_it_to_proofs(); run_both(pass, print, NULL); }
