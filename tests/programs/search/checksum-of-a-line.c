// verdict: false(valid-deref)
#include "../common.h"
int main(void) {
  unsigned char line[16];
  if (!fgets((char *)line, sizeof line, stdin) || strlen((char *)line) < 6) return 0;
  unsigned sum = 0;
  for (int i = 0; i < 6; i++) sum = sum * 33 + line[i];
  if (sum == 4127365123U) line[16] = 0;
}
