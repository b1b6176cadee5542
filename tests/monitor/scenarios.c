// Each scenario is chosen by the first argument. It prints a digit for each formula that it asks about.
#include <cairn/assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct item {
  char name[12];
  int rank : 5;
  struct item *next;
} item;

struct link {
  struct link *next, *prev;
};

struct task {
  double cost;
  struct link queue;
};

CAIRN_DEFINE(
    "import <lists>;"
    "pred sorted(item *x, int least) = x == nil"
    "  || exists n, int r: x |-> item{.next = n, .rank = r} * sorted(n, r) && least <= r;"
    "pred tasks(x, before, last, end) = x == end * last == before"
    "  || exists task *t, n: x != end * x == &t->queue * t |-> task{.queue.next = n, .queue.prev = before}"
    "     * tasks(n, x, last, end);"
    "pred ring(link *h) = exists n, p: h |-> link{n, p} * tasks(n, h, p, h);");

#define ASK(formula) printf("%d", CAIRN_HOLDS(formula))

static item *global;

static void *checked(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

static item *make(int length) {
  item *head = NULL;
  while (length-- > 0) {
    item *cell = checked(sizeof *cell);
    cell->rank = length - 2;
    cell->next = head;
    head = cell;
  }
  return head;
}

static void append_local(item *to) {
  item local = {.next = NULL};
  to->next = &local;
  ASK("sll(to)");
}

static void questions(void) {
  item *a = make(4), *b = a->next;
  global = make(2);
  int three = 3, least = -2;
  ASK("sll(a) * sll(global)");
  ASK("sll(a) * sll(b)");
  ASK("lseg(a, b) * lseg_length(b, nil, three)");
  ASK("lseg_length(a, nil, three)");
  ASK("sorted(a, least)");
  ASK("sorted(a, three)");
  ASK("exists m: lseg(a, m) * m |-> sll_node{nil}");
  append_local(global);
  ASK("sll(global)");

  struct link head = {&head, &head};
  struct task *pool = calloc(3, sizeof *pool);
  for (int i = 0; i < 3; ++i) {
    pool[i].queue = (struct link){&head, head.prev};
    head.prev = head.prev->next = &pool[i].queue;
  }
  ASK("ring(head)");
  pool[1].queue.prev = &head;
  ASK("ring(head)");
}

/// Compares the monitor with a traversal, on random graphs. There are more checks than the marks of a visit can count.
static void random_graphs(void) {
  enum { CELLS = 6 };
  item *cells = calloc(CELLS, sizeof *cells);
  int agreements = 0, lists = 0;
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < CELLS; ++i) cells[i].next = rand() % 4 ? &cells[rand() % CELLS] : NULL;
    item *at = cells;
    for (int i = 0; i < CELLS && at; ++i) at = at->next;
    lists += !at;
    agreements += CAIRN_HOLDS("sll(cells)") == !at;
  }
  cells->next = NULL;
  for (int round = 0; round < 66000; ++round) CAIRN_ASSERT("sll(cells)");
  printf("%d %d", agreements, lists > 20 && lists < 180);
}

int main(int argc, char **argv) {
  const char *scenario = argc > 1 ? argv[1] : "";
  item *head = make(3);
  if (!strcmp(scenario, "questions")) questions();
  if (!strcmp(scenario, "random")) random_graphs();
  if (!strcmp(scenario, "wild")) head->next->next = (item *)0x1230;
  if (!strcmp(scenario, "uninitialised")) head->next->next = checked(sizeof(item));
  if (!strcmp(scenario, "cycle")) head->next->next = head;
  if (!strcmp(scenario, "freed")) free(head->next), global = make(3);
  if (!strcmp(scenario, "no-variable")) CAIRN_ASSERT("sll(tail)");
  if (!strcmp(scenario, "no-predicate")) CAIRN_ASSERT("sl(head)");
  CAIRN_ASSERT("sll(head)");
  return 0;
}
