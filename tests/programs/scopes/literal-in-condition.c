// verdict: true
#include "../common.h"

int main(void) {
  int* p;
  if ((p = &(int){1}) && any())
    *p = 2;
  else
    *p = 3;
}
