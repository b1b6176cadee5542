// verdict: false(valid-deref)
// says: --index
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int table[100] = {0};
  if (argc < 3 || strcmp(argv[1], "--index") != 0) return 0;
  const int index = atoi(argv[2]);
  return index < 0 || index > 100 ? 1 : table[index];
}
