// options: --property memcleanup --malloc-never-fails
// verdict: true
#include "../concurrent.h"
static struct node* top;
static void* work(void* unused) { while (any()) { lock(&guard); top = push(top); unlock(&guard); } return unused; }
int main(void) {
  pthread_t threads[64];
  for (int i = 0; i < 64; i++) threads[i] = start(work, NULL);
  for (int i = 0; i < 64; i++) pthread_join(threads[i], NULL);
  for (struct node* next; top; top = next) { next = top->next; free(top); }
}
