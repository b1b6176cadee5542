// verdict: false(valid-deref)
#include "../concurrent.h"
struct shared { atomic_int count; };
static void* drop(void* given) { struct shared* s = given; s->count--; if (s->count == 0) free(s); return NULL; }
int main(void) { struct shared* s = fresh(sizeof *s); s->count = 2; run_both(drop, drop, s); }
