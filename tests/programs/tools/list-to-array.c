// verdict: true
/* Copies a counted list into an array, and sorts that. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct item { struct item *next; int value; };
static int compare(const void *a, const void *b) { return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b); }
int main(void) {
  struct item *items = NULL;
  size_t count = 0;
  int value;
  while (scanf("%d", &value) == 1) {
    struct item *item = malloc(sizeof *item);
    if (!item) break;
    *item = (struct item){items, value};
    items = item;
#ifdef BUG
    if (value != 0)
#endif
      count++;
  }
  int *values = malloc((count + 1) * sizeof *values);
  if (!values) exit(1);
  size_t n = 0;
  for (struct item *item; (item = items); free(item)) {
    items = item->next;
    values[n++] = item->value;
  }
  qsort(values, n, sizeof *values, compare);
  for (size_t i = 0; i < n; i++) printf("%d\n", values[i]);
  free(values);
  return 0;
}
