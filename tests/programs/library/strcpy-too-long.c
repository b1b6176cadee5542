// verdict: false(valid-deref)
#include "../common.h"

int main(void) {
  char s[4];
  strcpy(s, "text");
}
