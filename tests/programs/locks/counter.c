// options: --property unreach-call
// verdict: true
#include "../concurrent.h"
static int counter;
static void* add(void* unused) { for (int i = 0; i < 5; i++) { lock(&guard); counter++; unlock(&guard); } return unused; }
int main(void) { run_both(add, add, NULL); assert(counter == 10); }
