// Skip lists of up to three levels. A cell's links above its own level are nil.

struct skip_node {
  struct skip_node *next1;
  struct skip_node *next2;
  struct skip_node *next3;
};

pred skip_list3(skip_node *x, skip_node *end) =
     x == end
  || exists a, b, c: x != end * x |-> skip_node{.next1 = a, .next2 = b, .next3 = c}
                     * skip_list1(a, b) * skip_list2(b, c) * skip_list3(c, end);

pred skip_list2(skip_node *x, skip_node *end) =
     x == end
  || exists a, b: x != end * x |-> skip_node{.next1 = a, .next2 = b, .next3 = nil}
                  * skip_list1(a, b) * skip_list2(b, end);

pred skip_list1(skip_node *x, skip_node *end) =
     x == end
  || exists a: x != end * x |-> skip_node{.next1 = a, .next2 = nil, .next3 = nil} * skip_list1(a, end);
