// options: --malloc-never-fails
// verdict: true
#include "../common.h"
int main(void) {
  int capacity = any(), count = 0;
  if (capacity < 8 || capacity > 100000) return 0;
  int* slots = malloc(capacity * sizeof *slots);
  const int limit = capacity * 0.75;
  while (any() && count <= limit) slots[count++] = 1;
  while (any() && count < capacity * 0.8f) slots[count++] = 2;
  free(slots);
}
