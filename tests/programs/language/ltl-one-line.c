// options: --entry f --defs ltl.sl --pre 'x |-> item{.next = nil}' --ltl 'G acyclic'
// verdict: false(ltl)
struct item { struct item *next; };
void f(struct item *x) {
  x->next = x; x->next = 0;
}
