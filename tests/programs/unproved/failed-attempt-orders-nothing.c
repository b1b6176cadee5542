// options: --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static int data;
static void* write_first(void* unused) { data = 1; lock(&other); unlock(&other); lock(&guard); unlock(&guard); return unused; }
static void* read_if_busy(void* unused) { if (pthread_mutex_trylock(&guard) == 0) unlock(&guard); else if (data) puts("set"); return unused; }
int main(void) { run_both(write_first, read_if_busy, NULL); }
