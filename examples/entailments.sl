// Entailments between predicates of the bundled library, and one of this file's own.
import <lists>;

// A segment that is unfolded from its last cell.
pred backwards(sll_node *x, sll_node *y, int length) =
     x == y && length == 0
  || exists last: backwards(x, last, length - 1) * last |-> sll_node{.next = y} && length > 0;

prove "a segment and a list make a list": lseg(x, y) * sll(y) |- sll(x);

prove "a long list splits anywhere": lseg_length(x, nil, 1000)
   |- exists middle: lseg_length(x, middle, 300) * backwards(middle, nil, 700);
