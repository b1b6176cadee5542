// verdict: false(valid-deref)
#include <stdio.h>
struct user { char name[4]; int admin; } user;
int main(void) { sprintf(user.name, "%d", 1234); }
