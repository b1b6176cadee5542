// verdict: false(valid-deref)
// says: a stream that was closed
#include <stdio.h>
int main(void) {
  FILE *file = tmpfile();
  if (file) fclose(file), fgetc(file);
}
