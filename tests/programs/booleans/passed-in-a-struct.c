// options: --property unreach-call
// verdict: true
#include "../common.h"
struct options { int level; _Bool quiet; };
struct job { struct options options; };
static int level_of(struct job job) {
  if (job.options.quiet) job.options.level = 0;
  return job.options.level;
}
int main(void) {
  const struct job job = {{3, any()}};
  assert(level_of(job) <= 3 && job.options.level == 3);
}
