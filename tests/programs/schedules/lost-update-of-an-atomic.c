// options: --property unreach-call
// verdict: false(unreach-call)
// replay: Assertion
#include "../concurrent.h"
static atomic_int counter;
static void* add(void* unused) { counter = counter + 1; return unused; }
int main(void) { run_both(add, add, NULL); assert(counter == 2); }
