// verdict: true
int __VERIFIER_nondet_int(void);
int counts[4];
int main(void) {
  while (__VERIFIER_nondet_int()) {
    unsigned key = __VERIFIER_nondet_int();
    for (int i = counts[key % 4]; i > 0 && __VERIFIER_nondet_int(); i--) {
    }
    counts[key % 4] = 5;
  }
}
