// verdict: false(no-data-race)
// says: writes a stream
#include "../concurrent.h"
static void* first(void* file) { getc_unlocked(file); return NULL; }
static void* second(void* file) { getc_unlocked(file); return NULL; }
int main(void) { FILE* file = fopen("data", "r"); if (file) { run_both(first, second, file); fclose(file); } }
