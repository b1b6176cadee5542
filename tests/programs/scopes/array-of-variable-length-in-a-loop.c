// verdict: false(valid-deref)
int main(void) {
  int *earlier = 0;
  for (int n = 1; n < 3; n++) {
    int items[n];
    if (earlier) *earlier = 1;
    earlier = items;
  }
}
