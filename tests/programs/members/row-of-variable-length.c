// verdict: false(valid-deref)
int main(void) { int n = 3, grid[n][n]; grid[0][n] = 1; }
