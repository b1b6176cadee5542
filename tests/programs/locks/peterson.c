// options: --property unreach-call --rules sv-comp
// verdict: true
#include "../concurrent.h"
static int wants[2], turn, inside;
static void enter(int me) {
  wants[me] = 1; turn = 1 - me;
  while (wants[1 - me] && turn != me) continue;
  assert(++inside == 1); inside--;
  wants[me] = 0;
}
static void* first(void* unused) { while (any()) enter(0); return unused; }
static void* second(void* unused) { while (any()) enter(1); return unused; }
int main(void) { run_both(first, second, NULL); }
