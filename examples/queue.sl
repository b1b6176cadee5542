// A queue whose header knows both ends, and two flawed descriptions of its cells.
version 1;

struct node {
  struct node *next;
  int data;
};

struct queue {
  struct node *head;
  struct node *tail;
};

pred queue(queue *q) =
     q |-> queue{.head = nil, .tail = nil}
  || exists h, t: q |-> queue{.head = h, .tail = t} * segment(h, t) * t |-> node{.next = nil};

// The cells from x up to, but without, y.
pred segment(node *x, node *y) =
     x == y
  || exists n: x != y * x |-> node{.next = n} * segment(n, y);

// Without `x != y`, the cells may pass through y, so a match has to guess where to stop.
pred loose_segment(node *x, node *y) =
     x == y
  || exists n: x |-> node{.next = n} * loose_segment(n, y);

// The recursion starts from `m` instead of `n`, so the first cell's link dangles and the rest is garbage.
pred broken_list(node *x) =
     x == nil
  || exists n, m: x |-> node{.next = n} * broken_list(m);
