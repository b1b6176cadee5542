// options: --malloc-never-fails
// verdict: true
#include "../common.h"

void take(void*), __VERIFIER_assume(int);
void drop(void* p, int ignored) { free(p); }

int main(void) { drop(malloc(1), (assert(any()), __VERIFIER_assume(any()), 1)); }
