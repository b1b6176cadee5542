// options: --malloc-never-fails
// verdict: false(valid-memtrack)
#include "../common.h"

int main(void) {
  for (int i = 0;; i++) {
    void* p = i == 0 ? malloc(1) : (abort(), NULL);
  }
}
