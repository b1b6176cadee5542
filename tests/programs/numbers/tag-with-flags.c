// options: --property unreach-call
// verdict: true
#include "../common.h"
enum { NUMBER = 8, TEXT = 16, REFERENCE = 256, CONSTANT = 512 };
int main(void) {
  int type = any();
  if (type != TEXT && (type < NUMBER || type > NUMBER + 3)) return 0;
  const int kind = type;
  while (any()) {
    const int choice = any();
    if (choice == 1) type |= REFERENCE;
    if (choice == 2) type ^= CONSTANT;
    if (choice == 3) type &= ~REFERENCE;
    assert((type & 0xFF) == kind);
  }
  assert(((type | REFERENCE) & ~CONSTANT) == kind + REFERENCE);
}
