// options: --malloc-never-fails
// verdict: true
#include <string.h>

#include "pattern.h"
struct item { struct item *link[2]; char text[200]; };
int main(void) {
  struct item *end[2] = {0, 0};
  while (any()) {
    int side = any() != 0;
    struct item *item = malloc(sizeof *item);
    item->link[side] = 0;
    item->link[!side] = end[side];
    item->text[0] = 0;
    if (end[side]) end[side]->link[side] = item; else end[!side] = item;
    end[side] = item;
  }
  for (struct item *item; (item = end[0]); free(item)) end[0] = item->link[1];
}
