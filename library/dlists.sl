// Doubly linked lists.

struct dll_node {
  struct dll_node *next;
  struct dll_node *prev;
};

// A list that ends in nil, and whose first cell points back to `before`.
pred dll(dll_node *x, dll_node *before) =
     x == nil
  || exists n: x |-> dll_node{.next = n, .prev = before} * dll(n, x);

// The cells from `first` to `last`, between `before` and `after`, which are not among them.
pred dlseg(dll_node *first, dll_node *before, dll_node *last, dll_node *after) =
     first == after * last == before
  || exists n: first != after * last != before * first |-> dll_node{.next = n, .prev = before}
               * dlseg(n, first, last, after);

// A ring of one cell or more, through x.
pred cyclic_dll(dll_node *x) =
     exists n, last: x |-> dll_node{.next = n, .prev = last} * dlseg(n, x, last, x);
