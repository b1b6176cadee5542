// verdict: false(valid-call)
// says: does not hold
#include "../concurrent.h"
#include <threads.h>
int main(void) { mtx_t mutex; mtx_init(&mutex, mtx_plain | mtx_recursive); mtx_unlock(&mutex); }
