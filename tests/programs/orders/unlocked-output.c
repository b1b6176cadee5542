// verdict: false(no-data-race)
// says: writes a stream
#include "../concurrent.h"
static void* first(void* file) { putchar_unlocked('a'); return NULL; }
static void* second(void* file) { printf("b"); return NULL; }
int main(void) { run_both(first, second, NULL); }
