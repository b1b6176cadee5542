// verdict: false(valid-deref)
#include "../common.h"

struct large {
  char text[32], *end;
};
struct large large(void) {
  struct large l = {"a"};
  l.end = l.text + 1;
  return l;
}

int main(void) {
  struct large l = large();
  return *l.end;
}
