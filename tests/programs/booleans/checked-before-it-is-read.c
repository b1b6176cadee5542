// verdict: true
#include "../common.h"
int main(void) {
  union { signed char byte; _Bool flag; } both = {any()};
  int counts[2] = {0};
  return both.byte == 0 || both.byte == 1 ? counts[both.flag] : 0;
}
