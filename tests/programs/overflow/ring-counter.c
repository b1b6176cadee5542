// verdict: false(valid-deref)
#include <stdio.h>
int main(void) {
  char ring[7] = {0};
  for (int tick = 2147483000; getchar() == EOF; tick++) ring[tick % 7] = 1;
}
