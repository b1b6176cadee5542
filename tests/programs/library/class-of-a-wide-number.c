// options: -- -O2
// verdict: false(valid-call)
// says: in 'isspace'
#include <ctype.h>
int main(void) { volatile int c = 256; return isspace(c); }
