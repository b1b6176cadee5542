// options: --malloc-never-fails
// verdict: unknown
#include "../common.h"

void take(void*), __VERIFIER_assume(int);

int main(void) {
  void (*f)(void*) = take;
  f(malloc(1));
}
