// options: --property unreach-call
// verdict: true
// today: unknown
#include <assert.h>
#include <time.h>
int main(void) {
  clock_t start = clock();
  assert(clock() >= start);
}
