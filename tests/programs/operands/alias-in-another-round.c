// verdict: true
#include "../common.h"
static void change(int *p) { for (int i = 0; i < 9; i++) p[i] = i % 2 ? p[i + 1]++ : 0; }
int main(void) {
  int x[10] = {any()};
  change(x);
}
