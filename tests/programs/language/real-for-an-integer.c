// options: --property unreach-call
// verdict: unknown
// says: a call of 'same' with other types than its own
#include <assert.h>
static double same(double x) { return x; }
int main(void) {
  long (*function)(long) = (long (*)(long))same;
  assert(function(5) == 5);
}
