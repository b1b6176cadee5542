// Singly linked lists.

struct sll_node {
  struct sll_node *next;
};

// A list that ends in nil.
pred sll(sll_node *x) =
     x == nil
  || exists n: x |-> sll_node{.next = n} * sll(n);

// The cells from x up to y. None of them is y, so lseg(x, x) is empty.
pred lseg(sll_node *x, sll_node *y) =
     x == y
  || exists n: x != y * x |-> sll_node{.next = n} * lseg(n, y);

// A ring of one cell or more, through x.
pred cyclic_list(sll_node *x) =
     exists n: x |-> sll_node{.next = n} * lseg(n, x);

// A segment of `length` cells. Unlike lseg, it may pass through y.
pred lseg_length(sll_node *x, sll_node *y, int length) =
     x == y && length == 0
  || exists n: x |-> sll_node{.next = n} * lseg_length(n, y, length - 1) && length > 0;

struct outer_node {
  struct outer_node *next;
  struct sll_node *items;
};

// A segment of cells that each own a list.
pred nested_lseg(outer_node *x, outer_node *y) =
     x == y
  || exists n, items: x != y * x |-> outer_node{.next = n, .items = items} * sll(items) * nested_lseg(n, y);

pred nested_list(outer_node *x) =
     x == nil
  || exists n, items: x |-> outer_node{.next = n, .items = items} * sll(items) * nested_list(n);

struct data_node {
  struct data_node *next;
  int data;
};

// A list in ascending order, with no value below `least`.
pred sorted_list(data_node *x, int least) =
     x == nil
  || exists n, int d: x |-> data_node{.next = n, .data = d} * sorted_list(n, d) && least <= d;
