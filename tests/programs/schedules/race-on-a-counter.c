// verdict: false(no-data-race)
// says: "race":[{
// replay: ThreadSanitizer: data race
#include "../concurrent.h"
static int counter;
static void* add(void* unused) { counter++; return unused; }
int main(void) { run_both(add, add, NULL); }
