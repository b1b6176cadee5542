// options: --property termination
// verdict: true
// today: unknown
#include <time.h>
int main(void) {
  for (clock_t start = clock(); clock() == start;) continue;
}
