// verdict: false(valid-free)
#include "../common.h"

int main(void) {
  int i;
  void (*drop)(void*) = free;
  drop(&i);
}
