// property: initialised
#include "common.h"
struct r {
  char name[4];
  int id;
};
int main(void) {
  struct r a[100];
  for (int i = 0; i < 100; i++) a[i].id = i;
  int k = N;
  if (k < 0 || k > 99) return 0;
  if (strncmp(a[k].name, "ab", 2) == 0) puts("x");
  return 0;
}
