// verdict: false(valid-deref)
// today: unknown
#include <signal.h>
static int *volatile nowhere;
static void on_interrupt(int number) { *nowhere = number; }
int main(void) { signal(SIGINT, on_interrupt); }
