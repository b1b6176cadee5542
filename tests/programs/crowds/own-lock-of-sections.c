// options: --property unreach-call --rules sv-comp
// verdict: true
#include "../concurrent.h"
void __VERIFIER_assume(int);
static int is_held, inside;
void __VERIFIER_atomic_acquire(void) { __VERIFIER_assume(!is_held); is_held = 1; }
void __VERIFIER_atomic_release(void) { is_held = 0; }
static void* work(void* unused) { __VERIFIER_atomic_acquire(); inside++; assert(inside == 1); inside--; __VERIFIER_atomic_release(); return unused; }
int main(void) { for (pthread_t thread;;) pthread_create(&thread, NULL, work, NULL); }
