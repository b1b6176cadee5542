// options: --property no-data-race --rules sv-comp
// verdict: false(no-data-race)
#include "../concurrent.h"
static struct { unsigned long long a : 60, b : 60, c : 60; } flags;
static void* first(void* unused) { (&flags)->a++; return unused; }
static void* last(void* unused) { if (flags.c) abort(); return unused; }
int main(void) { run_both(first, last, NULL); }
