// verdict: false(valid-deref)
// today: unknown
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
  char* p = strchr(large().text, 'a');
  return *p;
}
