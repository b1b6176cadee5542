// options: --rules sv-comp --property termination
// verdict: true
// says: 'x' minus 'y' minus 'z' falls to a bound
int __VERIFIER_nondet_int(void);
int main(void) {
  int x = __VERIFIER_nondet_int(), y = __VERIFIER_nondet_int(), z = __VERIFIER_nondet_int();
  while (x > y + z) y++, z++;
}
