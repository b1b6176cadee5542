// verdict: true
#include "../concurrent.h"
static void* first(void* file) { putc_unlocked('a', stdout); return NULL; }
static void* second(void* file) { putc_unlocked('b', stderr); return NULL; }
int main(void) { run_both(first, second, NULL); }
