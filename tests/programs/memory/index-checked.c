// verdict: true
#include "../common.h"

int main(void) {
  int a[10], i = any();
  while (any())
    if (i >= 0 && i < 10) a[i] = 1;
}
