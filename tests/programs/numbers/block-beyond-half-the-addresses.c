// options: --rules sv-comp -- -m32
// verdict: true
void *calloc(unsigned, unsigned);
void free(void *);
int __VERIFIER_nondet_int(void);
int main(void) {
  int n = __VERIFIER_nondet_int();
  if (n < 1 || n >= 1 << 30) return 0;
  int *a = calloc(n, sizeof *a);
  a[n - 1] = 1;
  free(a);
}
