// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  int* p;
  goto on;
  int i;
on: { p = &i; }
  *p = 1;
}
