// verdict: true
struct counter { int n, m; };
static int same(int n) { return n; }
int main(void) {
  struct counter c = {0}, *p = &c;
  p->n = same(p->n++);
  p->n = (p->n++, 1);
  p->n = p->n++ ? 1 : 2;
  p->n = p->m++;
  return p->n++ + p->m++;
}
