// verdict: false(valid-deref)
int count[16];
int main(void) {
  int hash = 0;
  for (const char *s = "the quick brown fox jumps\n"; *s; s++) hash = hash * 31 + *s;
  count[hash % 16]++;
}
