version 1;

struct entry {
  int word;
  position *positions;
  entry *left;
  entry *right;
  entry *parent;
};

struct position {
  int offset;
  void *next;
};

pred shape(entry *root) =
     entry_tree(root, nil);

pred entry_tree(entry *x, entry *parent) =
     x == nil
  || exists positions, left, right: x |-> entry{.positions = positions, .left = left, .right = right, .parent = parent}
       * position_part(positions) * entry_tree(right, x) * entry_tree(left, x);

pred position_part(position *x) =
     x |-> position{.next = nil};

