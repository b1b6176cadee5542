// verdict: false(valid-call)
// says: the object is a copy
#include "../concurrent.h"
static void pass(pthread_mutex_t copy) { lock(&copy); unlock(&copy); }
int main(void) { lock(&guard); pass(guard); unlock(&guard); }
