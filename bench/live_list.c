// Prints the least seconds that a hand-written check of a list takes, and then those of an assertion.
// With a second argument, the cells lie in memory in a random order.
#include <cairn/assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct node {
  struct node *next, *prev;
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

__attribute__((noinline)) static void traverse(const struct node *head) {
  for (const struct node *before = NULL; head; before = head, head = head->next) {
    if (head->prev != before) abort();
  }
}

int main(int argc, char **argv) {
  const int length = atoi(argv[1]);
  struct node **cells = malloc(length * sizeof *cells), *head = NULL;
  for (int i = 0; i < length; ++i) {
    struct node *cell = malloc(sizeof *cell);
    const int place = argc > 2 ? rand() % (i + 1) : i;
    cells[i] = cells[place];
    cells[place] = cell;
  }
  for (int i = length; i-- > 0; head = cells[i]) *cells[i] = (struct node){head, i > 0 ? cells[i - 1] : NULL};
  double by_hand = 1e9, asserted = 1e9;
  for (int round = 0; round < 10; ++round) {
    const double start = now();
    traverse(head);
    const double middle = now();
    CAIRN_ASSERT("dll(head, nil)");
    const double end = now();
    if (middle - start < by_hand) by_hand = middle - start;
    if (end - middle < asserted) asserted = end - middle;
  }
  printf("%f %f\n", by_hand, asserted);
  return 0;
}
