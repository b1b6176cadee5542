// options: --property unreach-call
// verdict: false(unreach-call)
#include "../concurrent.h"
static int arrived;
static void* work(void* unused) { lock(&guard); assert(++arrived < 5); unlock(&guard); return unused; }
int main(void) { start_any_number(work, NULL); }
