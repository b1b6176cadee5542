// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(void) {
  char path[16];
  const char *folder = getenv("FOLDER");
  if (folder && !getenv("PATH")) sprintf(path, "%s/.rc", folder);
}
