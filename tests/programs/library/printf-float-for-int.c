// verdict: false(valid-call)
#include <stdio.h>
int main(void) {
  int price = 5;
  printf("%f %s\n", price, "euros");
}
