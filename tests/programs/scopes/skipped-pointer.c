// options: --malloc-never-fails
// verdict: true
// today: unknown
#include "../common.h"

int main(void) {
  switch (any()) {
    void* p;
    default: p = malloc(1); exit(0);
  }
}
