// verdict: false(valid-deref)
#include <stdio.h>
int count[16];
int main(void) {
  int hash = 0, c;
  while ((c = getchar()) != EOF) hash = hash * 31 + c;
  count[hash % 16]++;
}
