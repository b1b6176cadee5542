// verdict: true
#include "../concurrent.h"
struct slot { pthread_t thread; int sum; };
static void* add(void* own) { while (any()) ((struct slot*)own)->sum = any(); return NULL; }
int main(void) {
  struct slot slots[4];
  for (int i = 0; i < 4; i++) slots[i].thread = start(add, &slots[i]);
  for (int i = 0; i < 4; i++) pthread_join(slots[i].thread, NULL);
}
