// options: --property unreach-call
// verdict: unknown
// says: a data race
#include "../concurrent.h"
static int flag;
static void* set(void* unused) { flag = 1; return unused; }
int main(void) { run_both(set, set, NULL); assert(flag); }
