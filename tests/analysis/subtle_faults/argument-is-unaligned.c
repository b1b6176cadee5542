// property: unreach-call
#include "common.h"
int main(int c, char** v) {
  if (c > 1) assert(((uintptr_t)v[1] & 1) == 0);
  return 0;
}
