// property: memsafety
#include "common.h"
int main(void) {
  char b[16] = "xyz";
  sprintf(b, "abc%.1s", b + 1);
  return 0;
}
