// Any int at all. Cairn considers every value; natively, `analyze --harness` defines it.
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
