// verdict: false(valid-memtrack)
#include "../concurrent.h"
static void* hold(void* block) { lock(&guard); unlock(&guard); block = NULL; exit(0); }
int main(void) { void* block = fresh(4); start(hold, block); block = NULL; exit(0); }
