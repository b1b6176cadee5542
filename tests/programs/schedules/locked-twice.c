// options: --property termination
// verdict: false(termination)
#include "../concurrent.h"
int main(void) { lock(&guard); lock(&guard); }
