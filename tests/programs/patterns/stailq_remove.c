// options: --malloc-never-fails
// verdict: true
#include <sys/queue.h>

#include "pattern.h"

struct item { STAILQ_ENTRY(item) link; };
STAILQ_HEAD(items, item);

int main(void) {
  struct items all = STAILQ_HEAD_INITIALIZER(all);
  while (any()) {
    struct item *item = malloc(sizeof *item);
    STAILQ_INSERT_TAIL(&all, item, link);
  }
  for (struct item *item = STAILQ_FIRST(&all); item; item = STAILQ_FIRST(&all)) {
    while (STAILQ_NEXT(item, link) && any()) item = STAILQ_NEXT(item, link);
    STAILQ_REMOVE(&all, item, item, link);
    free(item);
  }
}
