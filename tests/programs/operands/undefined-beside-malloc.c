// options: --malloc-never-fails
// verdict: unknown
#include "../common.h"

int other(void);
void drop(void* p, int ignored) { free(p); }

int main(void) { drop(malloc(1), other()); }
