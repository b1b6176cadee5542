// verdict: false(no-data-race)
// today: unknown
// says: may race
#include "../concurrent.h"
static void* first(void* file) { putchar_unlocked('a'); return NULL; }
static void* second(void* file) { printf("b"); return NULL; }
int main(void) { leave_it_to_proofs(); run_both(first, second, NULL); }
