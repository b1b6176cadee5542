// options: --malloc-never-fails
// verdict: true
#include "../common.h"

struct pair {
  void *a, *b;
};
struct pair both(void) { return (struct pair){push(0), push(0)}; }
struct pair swap(struct pair p) { return (struct pair){p.b, p.a}; }

int main(void) {
  struct pair p = both();
  while (any()) p = swap(p);
  free(p.a);
  free(p.b);
}
