// options: --malloc-never-fails
// verdict: unknown
#include "../common.h"

void take(void*), __VERIFIER_assume(int);

int main(void) { take(push(0)); }
