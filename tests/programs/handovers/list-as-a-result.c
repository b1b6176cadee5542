// options: --property memcleanup --malloc-never-fails
// verdict: true
#include "../concurrent.h"
static void* build(void* list) { while (any()) list = push(list); return list; }
int main(void) {
  while (any()) {
    void* result;
    pthread_join(start(build, NULL), &result);
    for (struct node *n = result, *next; n; n = next) { next = n->next; free(n); }
  }
}
