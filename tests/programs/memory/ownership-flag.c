// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  int own = any();
  char b, *p = &b;
  if (own) p = malloc(1);
  while (any()) *p = 0;
  if (own) free(p);
}
