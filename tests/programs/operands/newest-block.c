// options: --property unreach-call
// verdict: false(unreach-call)
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
static int second(long value, int error) { return error; }
int main(void) {
  errno = 0;
  assert(second(strtol("99999999999999999999", NULL, 10), errno) == ERANGE);
}
