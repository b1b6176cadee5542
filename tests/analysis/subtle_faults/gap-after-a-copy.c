// property: initialised
#include "common.h"
struct r {
  char* p;
  long id;
};
int main(void) {
  struct r a[100], b[100];
  for (int i = 0; i < 100; i++) {
    a[i].p = malloc(1);
    if (!a[i].p) exit(0);
  }
  memcpy(b, a, sizeof a);
  int k = N;
  if (k < 0 || k > 99) exit(0);
  if (a[k].id) puts("x");
  exit(0);
}
