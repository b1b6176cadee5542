// verdict: false(no-data-race)
// says: adjacent bit-fields
#include "../concurrent.h"
static struct { unsigned long long a : 60, b : 60, c : 60; } flags;
static void* first(void* unused) { flags.a = 1; return unused; }
static void* last(void* unused) { flags.c = 1; return unused; }
int main(void) { run_both(first, last, NULL); }
