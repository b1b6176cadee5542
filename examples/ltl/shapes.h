// The structs of shapes.sl. Each program has faulty twins, chosen with -DBUG=1, -DBUG=2 and so on.
#include <stdlib.h>

#include "../c/input.h"

#ifndef BUG
#define BUG 0
#endif

struct item {
  struct item *next;
};
struct link {
  struct link *next, *prev;
};
struct tree {
  struct tree *left, *right;
};
