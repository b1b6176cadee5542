// Verification conditions with Boolean structure, and a bi-abduction: cairn solve examples/conditions.sl
import <lists>;

prove "either branch leaves a list":
   lseg(x, y) * (y == nil or y |-> sll_node{z} * sll(z)) |- sll(x);

prove "the invariant of a walk takes a step":
   (sll(y) -* sll(x)) * y |-> sll_node{z} |- sll(z) -* sll(x);

prove "two stores swap two values":
   x |-> sll_node{a} * y |-> sll_node{b}
|- x |-> sll_node{} * (x |-> sll_node{b} -*
   y |-> sll_node{} * (y |-> sll_node{a} -* x |-> sll_node{b} * y |-> sll_node{a}));

abduce "what a segment lacks to be a list": lseg(x, y) * z |-> sll_node{nil} |- sll(x);
