// verdict: false(valid-call)
// says: overlap
#include <stdio.h>
int main(void) {
  char line[40] = "hi";
  sprintf(line, "%d: %s", 1234, line);
}
