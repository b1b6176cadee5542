// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

struct node owner(void) { return (struct node){push(0)}; }

int main(void) { exit(owner().data); }
