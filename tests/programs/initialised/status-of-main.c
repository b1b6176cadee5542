// options: --property initialised
// verdict: false(valid-init)
// says: "line":6
int main(void) {
  int status;
  return status;
}
