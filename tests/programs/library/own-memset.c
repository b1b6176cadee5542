// verdict: false(valid-deref)
#include <stddef.h>
void *memset(void *to, int c, size_t n) { for (size_t i = 0; i <= n; i++) ((char *)to)[i] = c; return to; }
int main(void) { char text[4]; memset(text, 0, 4); }
