// options: --property unreach-call --malloc-never-fails
// verdict: false(unreach-call)
// today: unknown
// says: may still be in use
#include "../concurrent.h"
static struct node* box;
static void rest(void) { lock(&other); unlock(&other); }
static void* work(void* unused) { lock(&guard); struct node* n = box; box = NULL; unlock(&guard); rest(); if (n) n->data = 1; rest(); rest(); return unused; }
int main(void) {
  leave_it_to_proofs();
  struct node* n = box = push(NULL);
  pthread_t threads[20];
  for (int i = 0; i < 20; i++) threads[i] = start(work, NULL);
  for (int i = 0; i < 20; i++) pthread_join(threads[i], NULL);
  assert(n->data == 0);
}
