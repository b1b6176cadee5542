// options: --property unreach-call
// verdict: false(unreach-call)
// replay: Assertion
#include <assert.h>
#include <stdlib.h>
int main(void) { assert(system("true") == 0); }
