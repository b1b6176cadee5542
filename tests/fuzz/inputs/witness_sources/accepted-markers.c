f(a, ")");
if (f()) {
# 1 "input.c"
 x = ({ f(/* ) */); }) ? 1 : 2; // c
#line 2
 else do f('(');}
