// options: --rules sv-comp --property termination
// verdict: true
int __VERIFIER_nondet_int(void);
int main(void) {
  int i = __VERIFIER_nondet_int(), j = __VERIFIER_nondet_int(), m = __VERIFIER_nondet_int(), n = __VERIFIER_nondet_int();
  int *p = &i, *q = &j;
  while (*p < m || *q < n) ++*p, ++*q;
}
