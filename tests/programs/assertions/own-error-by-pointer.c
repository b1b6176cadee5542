// options: --property unreach-call
// verdict: false(unreach-call)
#include "../common.h"

void reach_error(void) {}

int main(void) {
  void (*f)(void) = reach_error;
  f();
}
