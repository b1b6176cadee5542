// verdict: false(valid-deref)
// says: the index -1 is outside a member array
struct stack { int top, items[4]; };
int main(void) {
  struct stack s = {0};
  return s.items[s.top - 1];
}
