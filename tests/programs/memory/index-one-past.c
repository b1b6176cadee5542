// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  int a[10];
  for (int i = 0; i <= 10; i++) a[i] = any();
}
