// options: --property unreach-call
// verdict: true
#include "../common.h"
static int same(const char *a, const char *b) { return a == b || strcmp(a, b) == 0; }
int main(void) { assert(same("the end" + 4, "end")); }
