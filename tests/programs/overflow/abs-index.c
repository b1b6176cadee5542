// verdict: false(valid-deref)
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int key, table[10] = {0};
  if (scanf("%d", &key) != 1) return 1;
  table[abs(key) % 10] = 1;
  return table[0];
}
