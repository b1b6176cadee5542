// options: --property unreach-call
// verdict: true
#include "../common.h"
static long last;
static int direction = -1;
static int by_name(const void *a, const void *b) {
  const int order = strcmp(*(char *const *)a, *(char *const *)b);
  last = -order;
  return direction * order;
}
int main(void) {
  const char *names[] = {"fig", "apple", "pear", "date", "lime"};
  qsort(names, 5, sizeof *names, by_name);
  printf("%d\n", strcmp(names[0], names[1]));
  assert(last != 0 && strcmp(names[0], names[1]) >= 1 && (strcmp(names[0], "pear") | strcmp(names[4], "fig")) < 0);
}
