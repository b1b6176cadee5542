// verdict: false(valid-deref)
void __VERIFIER_assume(int);
int *nowhere;
static int stop(void) { __VERIFIER_assume(0); return 0; }
static int crash(void) { return *nowhere; }
int main(void) { return stop() + crash(); }
