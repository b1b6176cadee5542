// verdict: false(valid-call)
// says: in 'getc'
#include <stdio.h>
int main(void) { char text[300] = ""; return getc((FILE *)text); }
