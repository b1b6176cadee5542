// Questions about predicates of the bundled library.
import <lists>;
import <trees>;

sat "two segments close a ring": x != y * lseg(x, y) * lseg(y, x);
sat "a list and a tree share their first cell": x != nil * sll(x) * tree(x);
