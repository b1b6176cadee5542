struct avl { struct avl *left; struct avl *right; int tilt; };

pred BT(avl *x, int h) =
     x |-> avl{.left = nil, .right = nil, .tilt = 0} * h == 1
  || exists l: x |-> avl{.left = l, .right = nil, .tilt = -1} * BT(l, 1) * h == 2
  || exists r: x |-> avl{.left = nil, .right = r, .tilt = 1} * BT(r, 1) * h == 2
  || exists l, r: x |-> avl{.left = l, .right = r, .tilt = 0} * BT(l, h - 1) * BT(r, h - 1) * h >= 2
  || exists l, r: x |-> avl{.left = l, .right = r, .tilt = -1} * BT(l, h - 1) * BT(r, h - 2) * h >= 3
  || exists l, r: x |-> avl{.left = l, .right = r, .tilt = 1} * BT(l, h - 2) * BT(r, h - 1) * h >= 3;
