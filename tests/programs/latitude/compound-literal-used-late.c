// verdict: false(valid-deref)
int main(void) {
  const int *values;
  { values = (const int[]){1, 2}; }
  return values[0];
}
