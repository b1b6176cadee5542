#include "shapes.h"

// BUG 1 skips every other cell; BUG 2 runs in a circle.
struct item *reverse(struct item *x) {
  struct item *y = NULL;
  while (x) {
  turn:;
    struct item *next = x->next;
    if (BUG == 1 && next) next = next->next;
    x->next = y;
    if (BUG == 2 && y) next = y;
    y = x;
    x = next;
  }
  return y;
}

// BUG 1 may stop early; BUG 2 clears the links back.
void traverse(struct link *head) {
  for (struct link *cur = head; cur && (BUG != 1 || any()); cur = cur->next) {
    if (BUG == 2) cur->prev = NULL;
  }
}

// BUG 1 turns only the links forwards; BUG 2 stops after the first cell.
struct link *reverse_links(struct link *head) {
  struct link *last = NULL, *cur = head;
  while (cur) {
    struct link *next = cur->next;
    cur->next = cur->prev;
    if (BUG != 1) cur->prev = next;
    last = cur;
    cur = BUG == 2 ? NULL : next;
  }
  return last;
}

static void process(struct item *job) { job->next = NULL; }

// Works through its jobs, in no hurry, and then idles for ever. BUG 1 may put a job off for ever; BUG 2 may drop one.
void serve(struct item *jobs) {
  for (;;) {
    if (!jobs || (BUG == 1 && any())) continue;
    struct item *job = jobs;
    jobs = job->next;
    if (BUG == 2 && any()) continue;
    process(job);
    free(job);
  }
}

// A driver: it builds any list.
int main(void) {
  struct item *items = NULL;
  while (any()) {
    struct item *item = malloc(sizeof *item);
    if (!item) break;
    item->next = items;
    items = item;
  }
  reverse(items);
}
