// options: --property termination
// verdict: false(termination)
// says: waits for a lock
#include "../concurrent.h"
static void* first(void* unused) { lock(&guard); lock(&other); unlock(&other); unlock(&guard); return unused; }
static void* second(void* unused) { lock(&other); lock(&guard); unlock(&guard); unlock(&other); return unused; }
int main(void) { run_both(first, second, NULL); }
