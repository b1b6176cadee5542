// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  char* s = "text";
  s[0] = 0;
}
