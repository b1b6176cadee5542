// Each of these programs has a fault of a kind that an abstraction can easily miss.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
unsigned long __VERIFIER_nondet_ulong(void);
#define N __VERIFIER_nondet_int()
#define U __VERIFIER_nondet_ulong()
