// verdict: true
#include "../common.h"
int main(void) {
  const int n = any(), m = any();
  if (n < 1 || m < 1 || n > 99 || m > 99) return 0;
  _Bool reach[100][100];
  for (int i = 0; i <= n; i++) reach[i][0] = 1;
  for (int j = 1; j <= m; j++) reach[0][j] = 0;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) reach[i][j] = reach[i - 1][j] || reach[i][j - 1];
  puts(reach[n][m] ? "yes" : "no");
}
