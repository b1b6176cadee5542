// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  int* p = 0;
  switch (any()) {
    case 1:;
      int i = 1;
      p = &i;
      break;
    default: return 0;
  }
  return *p;
}
