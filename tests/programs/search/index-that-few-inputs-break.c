// verdict: false(valid-deref)
#include "../common.h"
static char table[4];
int main(void) {
  unsigned key = any();
  table[((key ^ 0x5A5A5A5A) * 40503U >> 1) / 536870911] = 1;
}
