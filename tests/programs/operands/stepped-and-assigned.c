// verdict: unknown
// says: no defined order
int main(void) {
  int next = 0;
  next = next++ % 4;
}
