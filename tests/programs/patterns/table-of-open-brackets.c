// options: --malloc-never-fails
// verdict: true
#include "../common.h"
struct span { int start, end; };
int main(void) {
  struct span spans[3];
  char text[1000] = {0};
  int count = 0;
  for (int at = 0; at < 1000 && any(); at++) {
    if (count < 3 && any()) {
      spans[count].start = at;
      spans[count++].end = -1;
    }
    for (int i = count - 1; i >= 0; i--) {
      if (spans[i].end == -1 && any()) spans[i].end = at + 1;
    }
  }
  for (int i = 0; i < count; i++) {
    if (spans[i].end == -1) return 0;
  }
  for (int i = 0; i < count; i++) text[spans[i].end - 1] = 1;
  return text[0];
}
