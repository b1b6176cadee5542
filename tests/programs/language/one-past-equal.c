// verdict: false(valid-deref)
int a[1], b[1];
int main(void) { int *p = a + 1, *q = b, *r = b + 1, *s = a; if (p == q || r == s) *(int *)0 = 1; }
