// verdict: true
#include "../concurrent.h"
static int lines;
static void* first(void* file) { flockfile(stdout); lines = 1; putc_unlocked('a', stdout); puts(""); funlockfile(stdout); return NULL; }
static void* second(void* file) { printf("b"); return NULL; }
int main(void) { start_any_number(first, NULL); start_any_number(second, NULL); pthread_exit(NULL); }
