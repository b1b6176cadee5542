// Binary trees.

struct tree_node {
  struct tree_node *left;
  struct tree_node *right;
};

pred tree(tree_node *x) =
     x == nil
  || exists l, r: x |-> tree_node{.left = l, .right = r} * tree(l) * tree(r);

// A tree without its subtree at `hole`.
pred tree_segment(tree_node *x, tree_node *hole) =
     x == hole
  || exists l, r: x |-> tree_node{.left = l, .right = r} * tree_segment(l, hole) * tree(r)
  || exists l, r: x |-> tree_node{.left = l, .right = r} * tree(l) * tree_segment(r, hole);

struct parent_node {
  struct parent_node *left;
  struct parent_node *right;
  struct parent_node *parent;
};

// A tree in which every cell points to its parent.
pred parent_tree(parent_node *x, parent_node *parent) =
     x == nil
  || exists l, r: x |-> parent_node{.left = l, .right = r, .parent = parent} * parent_tree(l, x) * parent_tree(r, x);

struct leaf_node {
  struct leaf_node *left;
  struct leaf_node *right;
  struct leaf_node *next;
};

// A tree whose leaves form a list from `first` on. The last leaf points to `after`.
pred linked_leaves(leaf_node *x, leaf_node *first, leaf_node *after) =
     x == first * x |-> leaf_node{.left = nil, .right = nil, .next = after}
  || exists l, r, middle: x |-> leaf_node{.left = l, .right = r, .next = nil}
                          * linked_leaves(l, first, middle) * linked_leaves(r, middle, after);
