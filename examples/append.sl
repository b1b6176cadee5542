// What a verifier asks about a function that appends one list to another.
import <lists>;

// This fails, because z may be a cell of the first segment.
prove "segments join": lseg(x, y) * lseg(y, z) |- lseg(x, z);

frame "what is left without the first cell": x != nil * sll(x) * sll(y) |- exists next: x |-> sll_node{.next = next};
