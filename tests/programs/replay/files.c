// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(void) {
  FILE *missing = fopen("first.conf", "r");
  if (missing) return fclose(missing);
  FILE *file = fopen("/no such folder/second.conf", "rb");
  if (!file) return 1;
  unsigned char header[3], table[200] = {0};
  if (fread(header, 1, 3, file) == 3 && header[0] == 0 && header[1] == 'P' && header[2] <= 200) table[header[2]] = 1;
  fclose(file);
  return table[0];
}
