// verdict: false(valid-deref)
struct sizes { int rows[2], total; };
int main(void) {
  struct sizes s = {{1, 1}, 2};
  int row = 2;
  int items[s.rows[row]];
}
