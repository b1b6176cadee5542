// options: --property no-overflow
// verdict: true
#include "../common.h"
int main(void) { int n = any(); return n > 0 && n < 46341 ? n * 2 : 0; }
