// verdict: true
/* Items share labels that count their references. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct label { size_t references; int colour; };
struct item { struct item *next; struct label *label; };
static void release(struct label *l) {
  if (--l->references == 0) free(l);
}
int main(void) {
  struct label *label = calloc(1, sizeof *label);
  if (!label) return 1;
  label->references = 1;
  struct item *items = NULL, *item;
  for (int c; (c = getchar()) != EOF;) {
    if (c % 3 && (item = malloc(sizeof *item))) {
      *item = (struct item){items, label};
#ifdef BUG
      if (!items || !items->next)
#endif
        label->references++;
      items = item;
    } else if ((item = items)) {
      items = item->next;
      release(item->label);
      free(item);
    }
  }
  release(label);
  while ((item = items)) {
    items = item->next;
    release(item->label);
    free(item);
  }
  return 0;
}
