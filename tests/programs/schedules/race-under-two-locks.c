// options: --property no-data-race
// verdict: false(no-data-race)
// replay: ThreadSanitizer: data race
#include "../concurrent.h"
static void* first(void* cell) { lock(&guard); ((struct node*)cell)->data = 1; unlock(&guard); return NULL; }
static void* second(void* cell) { lock(&other); ((struct node*)cell)->data = 2; unlock(&other); return NULL; }
int main(void) { struct node cell; run_both(first, second, &cell); }
