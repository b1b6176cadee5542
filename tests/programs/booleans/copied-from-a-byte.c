// verdict: unknown
// says: copied-from-a-byte.c:9: a _Bool is read that holds 2
#include "../common.h"
int main(void) {
  const unsigned char two = 2;
  _Bool flag;
  memcpy(&flag, &two, 1);
  int counts[2] = {0};
  return counts[flag];
}
