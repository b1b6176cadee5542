// options: --property unreach-call
// verdict: false(unreach-call)
// today: unknown
#include <assert.h>
#include <fcntl.h>
int main(void) { assert(open("file", O_RDONLY) <= 3); }
