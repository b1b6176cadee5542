// verdict: false(valid-deref)
struct stack { int items[4]; int top; };
int main(void) {
  struct stack s = {0};
  for (int i = 0; i <= 4; i++) s.items[i] = 7;
  return s.top;
}
