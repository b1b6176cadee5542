// options: --property initialised
// verdict: false(valid-init)
struct pair { int first, second; };
static struct pair make(void) {
  struct pair made;
  made.first = 1;
  return made;
}
int main(void) {
  if (make().second) return 1;
}
