// verdict: false(valid-memtrack)
// says: an open stream is lost
#include <stdio.h>
int main(void) { return fopen("file", "r") == NULL; }
