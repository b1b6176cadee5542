// property: initialised
#include <time.h>
#include "common.h"
int main(void) {
  struct tm t;
  char b[64];
  if (strftime(b, sizeof b, "%d", &t)) puts(b);
  return 0;
}
