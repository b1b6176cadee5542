// options: --property termination
// verdict: false(termination)
#include "../common.h"

int main(void) {
  for (unsigned char c = any(); c <= 255; c++) {
  }
}
