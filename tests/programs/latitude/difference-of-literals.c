// options: --property unreach-call
// verdict: unknown
// says: more than the sign
#include "../common.h"
int main(void) { assert(strcmp("a", "c") == -1); }
