// options: --property initialised
// verdict: true
#include "../common.h"
struct options { _Bool quiet; int level; };
int main(void) {
  struct options a, b;
  a.level = any();
  b.quiet = a.quiet;
  b.level = a.level;
  return b.level > 0;
}
