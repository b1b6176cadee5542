// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
// replay: Assertion
#include "../concurrent.h"
static int count;
static int __VERIFIER_atomic_get(void) { return count; }
static void __VERIFIER_atomic_set(int value) { count = value; }
static void* add(void* unused) { __VERIFIER_atomic_set(__VERIFIER_atomic_get() + 1); return unused; }
int main(void) { run_both(add, add, NULL); assert(count == 2); }
