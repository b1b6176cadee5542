// verdict: false(valid-deref)
// replay: stack-buffer-overflow
#include <string.h>
int main(int argc, char **argv) {
  char path[4096];
  if (argc > 1) strcpy(path, argv[1]);
}
