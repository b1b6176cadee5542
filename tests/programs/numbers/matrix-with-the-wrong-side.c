// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"
int main(void) {
  int rows = any(), columns = any();
  if (rows < 1 || columns < 1 || rows > 100000000 / columns) return 0;
  int* cells = malloc(sizeof(int) * rows * columns);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) cells[i * rows + j] = i;
  for (int k = 0; k < columns * rows; k++) cells[k]++;
  cells[(rows - 1) * columns] = 0;
  free(cells);
}
