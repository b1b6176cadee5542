// verdict: true
#include "../common.h"
int main(void) {
  const int n = any(), m = any();
  if (n < 1 || n > 50 || m < 1 || m > 50) return 0;
  _Bool reach[50][50];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) reach[i][j] = i == 0 || reach[i - 1][j];
  if (reach[n - 1][m - 1]) puts("yes");
}
