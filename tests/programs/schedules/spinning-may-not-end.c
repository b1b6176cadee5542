// options: --property termination
// verdict: unknown
// says: spins or polls
#include "../concurrent.h"
static atomic_int flag;
static void* spin(void* unused) { while (!flag) continue; return unused; }
static void* set(void* unused) { flag = 1; return unused; }
int main(void) { run_both(spin, set, NULL); }
