// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  int* p = 0;
  if (!p) {
    p = &(int){1};
  }
  return *p;
}
