// options: --malloc-never-fails
// verdict: true
#include "../common.h"

int main(void) {
  struct node** a = calloc(2, sizeof *a);
  while (any()) a[1] = push(a[1]);
  a = realloc(a, 64);
  for (struct node* n; (n = a[1]); free(n)) a[1] = n->next;
  free(a);
}
