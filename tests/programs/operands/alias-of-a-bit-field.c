// verdict: unknown
// says: by another name in no defined order
#include "../common.h"
struct bits { unsigned n : 3; };
static void change(struct bits *p, struct bits *q) { p->n = q->n++; }
int main(void) {
  struct bits x = {0};
  change(&x, &x);
}
