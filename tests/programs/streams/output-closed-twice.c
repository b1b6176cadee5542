// verdict: false(valid-call)
#include <stdio.h>
int main(void) { fclose(stdout), fclose(stdout); }
