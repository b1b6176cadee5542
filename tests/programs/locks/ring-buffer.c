// verdict: true
#include "../concurrent.h"
static struct { int items[8]; unsigned head, tail, count; } ring;
static void* produce(void* unused) {
  while (any()) {
    lock(&guard);
    while (ring.count == 8) pthread_cond_wait(&changed, &guard);
    ring.items[ring.tail] = any(); ring.tail = (ring.tail + 1) % 8; ring.count++;
    pthread_cond_broadcast(&changed); unlock(&guard);
  }
  return unused;
}
static void* consume(void* unused) {
  for (;;) {
    lock(&guard);
    while (ring.count == 0) pthread_cond_wait(&changed, &guard);
    const int item = ring.items[ring.head]; ring.head = (ring.head + 1) % 8; ring.count--;
    pthread_cond_broadcast(&changed); unlock(&guard);
    if (!item) return unused;
  }
}
int main(void) { start_any_number(produce, NULL); start_any_number(consume, NULL); }
