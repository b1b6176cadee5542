// options: --malloc-never-fails
// verdict: true
#include "../common.h"

_Noreturn int die(void) { exit(1); }
void drop(void* p, int ignored) { free(p); }

int main(void) { drop(malloc(1), any() ? 1 : die()); }
