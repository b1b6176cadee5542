// options: --rules sv-comp --property termination
// verdict: unknown
int __VERIFIER_nondet_int(void);
int main(void) {
  for (int i = __VERIFIER_nondet_int(); i != 1; i += 2) {
  }
}
