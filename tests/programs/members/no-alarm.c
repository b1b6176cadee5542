// options: --malloc-never-fails
// verdict: true
#include <stddef.h>
#include "../common.h"
struct packet { char tag[4]; int length; char bytes[1]; };
struct outer { char name[4]; struct node link; };
int main(void) {
  struct packet *p = malloc(sizeof *p + 8), copy;
  memset(p->tag, 0, sizeof *p);
  strcpy(p->bytes, "trailing");
  p->bytes[7] = 1;
  memcpy(&copy, p, sizeof copy);
  struct outer o = {"abc"}, *back = (struct outer *)((char *)&o.link - offsetof(struct outer, link));
  for (char *c = back->name; c != &back->name[4]; c++) *c = 0;
  free(p);
}
