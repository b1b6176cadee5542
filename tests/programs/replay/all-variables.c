// verdict: false(valid-deref)
// replay: ERROR: AddressSanitizer
#include "../common.h"
int main(int argc, char **argv, char **envp) {
  char entry[6];
  if (envp[0] && envp[1] && !envp[2]) strcpy(entry, envp[1]);
}
