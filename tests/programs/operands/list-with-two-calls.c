// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"
static int count;
static int next(void) { return count++; }
int main(void) {
  int a[2] = {next(), next()};
  assert(a[0] == 0);
}
