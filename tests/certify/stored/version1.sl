// The problem of version1.proof. Neither file may change: certificates of version 1 must stay acceptable.
struct node { node *next; };
struct twin { twin *next, *prev; };

pred seg(node *x, node *y) = x == y || exists n: x != y * x |-> node{n} * seg(n, y);
pred len(node *x, node *y, int n) = x == y && n == 0 || exists u: x |-> node{u} * len(u, y, n - 1) && n > 0;
pred dseg(twin *first, twin *last, twin *before, twin *after) =
     first == after * last == before
  || exists n: first != after * last != before * first |-> twin{n, before} * dseg(n, last, first, after);

prove "a case analysis": seg(x, y) * seg(y, z) * seg(z, nil) |- seg(x, z) * seg(z, nil);
prove "a cyclic proof": len(x, y, 50) |- exists u: len(x, u, 20) * len(u, y, 30);
prove "a fixed point": exists n: x |-> node{n} * seg(n, x) |- exists last: seg(x, last) * last |-> node{x};
