// options: --malloc-never-fails
// verdict: false(valid-call)
// says: a lock is overwritten that a thread holds
#include "../concurrent.h"
static struct account { pthread_mutex_t mutex; int balance; } account, blank;
int main(void) { lock(&account.mutex); account = blank; unlock(&account.mutex); }
