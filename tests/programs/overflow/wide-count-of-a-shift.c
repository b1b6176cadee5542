// verdict: unknown
// says: shifts too far
int main(void) {
  long long count = 1LL << 32;
  return 1 << count;
}
