// verdict: false(valid-deref)
// today: unknown
#include "../common.h"

struct small {
  char text[4];
};
struct small small(void) { return (struct small){"a"}; }

int main(void) {
  char* p = small().text;
  return *p;
}
