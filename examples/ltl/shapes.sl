// The inputs of the programs in this folder, and the shapes that their formulas name.

struct item { struct item *next; };
struct link { struct link *next; struct link *prev; };
struct tree { struct tree *left; struct tree *right; };

pred list(item *x) =
     x == nil
  || exists n: x |-> item{.next = n} * list(n);

pred dlist(link *x, link *before) =
     x == nil
  || exists n: x |-> link{.next = n, .prev = before} * dlist(n, x);

pred is_tree(tree *x) =
     x == nil
  || exists l, r: x |-> tree{.left = l, .right = r} * is_tree(l) * is_tree(r);

// A doubly linked list of tree cells: `left` points back.
pred chain(tree *x, tree *before) =
     x == nil
  || exists n: x |-> tree{.left = before, .right = n} * chain(n, x);
