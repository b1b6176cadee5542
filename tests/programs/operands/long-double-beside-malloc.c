// options: --malloc-never-fails
// verdict: true
#include "../common.h"

void drop_wide(void* p, long double ignored) { free(p); }

int main(void) { drop_wide(malloc(1), 0); }
