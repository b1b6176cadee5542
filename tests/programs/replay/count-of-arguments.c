// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
int main(int argc, char **argv) {
  int seen[4] = {0};
  if (argc < 5) seen[argc] = 1;
  return seen[0];
}
