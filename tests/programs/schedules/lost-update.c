// options: --property unreach-call --rules sv-comp
// verdict: false(unreach-call)
// says: "end":"interrupted"
#include "../concurrent.h"
static int counter;
static void* add(void* unused) { counter++; return unused; }
int main(void) { run_both(add, add, NULL); assert(counter == 2); }
