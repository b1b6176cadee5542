// verdict: true
#include "../common.h"

int main(void) {
  int s = 0;
  while (any()) {
  again:;
    int i = 1, *p = &i;
    if (any()) goto again;
    s = *p + *&(int){2};
  }
  return s;
}
