// verdict: true
#include "../concurrent.h"
static struct { unsigned long long a : 60, b : 60, c : 60; } flags;
static void* first(void* unused) { lock(&guard); flags.a = 1; unlock(&guard); return unused; }
static void* last(void* unused) { lock(&guard); flags.c = 1; unlock(&guard); return unused; }
int main(void) { start_any_number(first, NULL); start_any_number(last, NULL); pthread_exit(NULL); }
