// verdict: true
/* Heap sort on an array of a chosen size. BUG: valid-deref */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  int room, n = 0, value;
  if (scanf("%d", &room) != 1 || room < 1 || room > 1000000) return 2;
  int *heap = malloc(room * sizeof *heap);
  if (!heap) return 1;
  while (n < room && scanf("%d", &value) == 1) {
    int i = n++;
    for (; i > 0 && heap[(i - 1) / 2] > value; i = (i - 1) / 2) heap[i] = heap[(i - 1) / 2];
    heap[i] = value;
  }
  while (n > 0) {
    printf("%d\n", heap[0]);
    value = heap[--n];
    int i = 0;
#ifdef BUG
    for (int child; i < n; i = child) {
      child = 2 * i + 1;
#else
    for (int child; (child = 2 * i + 1) < n; i = child) {
#endif
      if (child + 1 < n && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= value) break;
      heap[i] = heap[child];
    }
    heap[i] = value;
  }
  free(heap);
  return 0;
}
