// options: --property unreach-call
// verdict: unknown
// says: holds 255
#include "../common.h"
int main(void) {
  _Bool flag;
  *(char *)&flag = -1;
  assert(flag + 0 <= 1);
}
