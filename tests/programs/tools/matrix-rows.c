// verdict: true
/* A matrix as an array of rows. BUG, when an allocation fails: valid-memtrack */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void drop(double **m, int rows) {
  for (int i = 0; i < rows; i++) free(m[i]);
  free(m);
}
static double **make(int rows, int columns) {
  double **m = malloc(rows * sizeof *m);
  if (!m) return NULL;
  for (int i = 0; i < rows; i++) {
    m[i] = calloc(columns, sizeof **m);
    if (!m[i]) {
#ifdef BUG
      drop(m, i - 1);
#else
      drop(m, i);
#endif
      return NULL;
    }
  }
  return m;
}
int main(void) {
  int rows, columns;
  if (scanf("%d %d", &rows, &columns) != 2 || rows < 1 || columns < 1 || rows > 1000 || columns > 1000) return 2;
  double **m = make(rows, columns);
  if (!m) return 1;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) m[i][j] = i * 0.5 + j;
  printf("%f\n", m[rows - 1][columns - 1]);
  drop(m, rows);
  return 0;
}
