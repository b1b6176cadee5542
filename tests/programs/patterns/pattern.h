// These programs are safe, and written in ways that other analysers are known to raise false alarms on.
#include <stdint.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
