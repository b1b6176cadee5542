// verdict: true
// today: unknown
#include "../common.h"

void clear(int** p) { **p = 0; }

int main(void) {
  {
    __attribute__((cleanup(clear))) int* p = &(int){1};
  }
}
