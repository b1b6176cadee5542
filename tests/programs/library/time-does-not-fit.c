// options: --property initialised
// verdict: false(valid-init)
#include <stdio.h>
#include <time.h>
int main(void) {
  char text[4];
  strftime(text, sizeof text, "%Y-%m", &(struct tm){0});
  puts(text);
}
