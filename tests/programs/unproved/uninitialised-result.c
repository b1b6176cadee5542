// options: --property initialised --malloc-never-fails
// verdict: false(valid-init)
// today: unknown
// says: uninitialised
#include "../concurrent.h"
static void* work(void* unused) { void* result; return result; }
int main(void) {
  leave_it_to_proofs();
  pthread_t threads[20];
  for (int i = 0; i < 20; i++) threads[i] = start(work, NULL);
  for (int i = 0; i < 20; i++) { void* result; pthread_join(threads[i], &result); if (result) puts("set"); }
}
