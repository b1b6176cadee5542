// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
// says: "arguments":
#include "../common.h"
int main(int argc, char **argv) {
  char name[8];
  if (argc == 3 && strcmp(argv[1], "-n?\"\\") == 0) strcpy(name, argv[2]);
}
