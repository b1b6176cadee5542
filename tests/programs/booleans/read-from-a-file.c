// verdict: unknown
// says: a _Bool is read that holds
#include "../common.h"
struct header { _Bool wide; char rest[3]; };
int main(void) {
  struct header header;
  int widths[2] = {1, 2};
  return fread(&header, sizeof header, 1, stdin) == 1 ? widths[header.wide] : 0;
}
