// verdict: false(valid-deref)
// replay: stack-buffer-overflow
#include <sys/stat.h>
int main(void) {
  char text[4];
  struct stat status;
  if (stat("settings", &status) == 0 && status.st_size <= 4) text[status.st_size] = 0;
}
