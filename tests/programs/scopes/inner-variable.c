// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  int* p;
  {
    int i = 1;
    p = &i;
  }
  return *p;
}
