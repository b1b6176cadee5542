// options: --malloc-never-fails
// verdict: true
#include "../common.h"

struct large {
  char text[32], *end;
};
struct large large(void) {
  struct large l = {"a"};
  l.end = l.text + 1;
  return l;
}
struct node owner(void) { return (struct node){push(0)}; }

int main(void) {
  struct large* l = &(struct large){"a"};
  puts(l->text);
  free(owner().next);
}
