// verdict: true
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
int main(void) { free(malloc(__VERIFIER_nondet_int())); }
