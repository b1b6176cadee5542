// verdict: false(valid-free)
// replay: ERROR: AddressSanitizer
#include <errno.h>
#include "../common.h"
int main(void) {
  int local;
  FILE *file = fopen("notes", "w");
  if (file) return fclose(file);
  if (errno == EACCES) free(&local);
}
