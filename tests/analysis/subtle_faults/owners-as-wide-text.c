// property: memsafety -m32
typedef __SIZE_TYPE__ size_t;
typedef __WCHAR_TYPE__ wchar_t;
void *calloc(size_t, size_t), *malloc(size_t), free(void*), exit(int);
size_t wcslen(const wchar_t*);
int __VERIFIER_nondet_int(void);
#define N __VERIFIER_nondet_int()
int main(void) {
  for (int g = 0; g < 3000000; g++)
    if (!N) exit(0);
  wchar_t w[2] = {N, 0};
  wcslen(w);
  char** a = calloc(1000, sizeof *a);
  if (!a) return 0;
  int k = N;
  if (k < 1 || k > 500) {
    free(a);
    return 0;
  }
  a[k] = malloc(4);
  if (!a[k]) exit(0);
  while (N);
  free(a);
  return 0;
}
