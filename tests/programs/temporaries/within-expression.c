// verdict: true
#include "../common.h"

struct small {
  char text[4];
};
struct large {
  char text[32], *end;
};
struct small small(void) { return (struct small){"a"}; }
struct large large(void) {
  struct large l = {"a"};
  l.end = l.text + 1;
  return l;
}

int main(void) {
  while (any()) puts(any() ? small().text : strchr(large().text, 'a'));
}
