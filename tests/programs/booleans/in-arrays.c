// verdict: true
#include "../common.h"
int main(void) {
  const int n = any();
  if (n < 2 || n > 100000) return 0;
  _Bool seen[n];
  _Bool *prime = malloc(n);
  if (!prime) return 0;
  memset(prime, 1, n);
  for (int i = 0; i < n; i++) seen[i] = 0;
  for (int i = 2; i < n; i++) {
    if (!prime[i] || seen[i]) continue;
    for (int j = i; j < n; j += 2) prime[j] = 0, seen[j] = 1;
  }
  free(prime);
}
