// options: --malloc-never-fails
// verdict: false(valid-deref)
#include "../common.h"
int main(void) {
  int values[3000], length = 0;
  for (int i = 0; i < 3000; i++) values[i] = any();
  while (values[length] != 0) length++;
  return length;
}
