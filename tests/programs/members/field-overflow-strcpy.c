// verdict: false(valid-deref)
#include <string.h>
struct user { char name[8]; int admin; };
int main(void) {
  struct user u = {0};
  strcpy(u.name, "maximilian");
  return u.admin != 0;
}
