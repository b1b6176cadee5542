// verdict: true
#include "../common.h"

int main(void) {
  perror(0);
  perror("text");
  fflush(0);
  fprintf(stderr, "%s", "text");
}
