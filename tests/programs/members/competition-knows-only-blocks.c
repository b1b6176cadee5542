// options: --rules sv-comp
// verdict: true
int grid[3][4];
int main(void) { for (int x = 0; x <= 4; x++) grid[0][x] = 1; }
