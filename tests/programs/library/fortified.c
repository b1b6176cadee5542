// options: -- -O2 -D_FORTIFY_SOURCE=2
// verdict: false(valid-deref)
// says: in 'sprintf'
#include <stdio.h>
int main(void) { char text[4]; return sprintf(text, "%d", 1234); }
