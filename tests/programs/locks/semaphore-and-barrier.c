// options: --property unreach-call
// verdict: true
#include "../concurrent.h"
#include <semaphore.h>
static sem_t filled;
static pthread_barrier_t barrier;
static int data, halves[2];
static void* send(void* unused) { data = 5; sem_post(&filled); halves[0] = 1; pthread_barrier_wait(&barrier); assert(halves[1]); return unused; }
static void* receive(void* unused) { sem_wait(&filled); assert(data == 5); halves[1] = 1; pthread_barrier_wait(&barrier); assert(halves[0]); return unused; }
int main(void) { sem_init(&filled, 0, 0); pthread_barrier_init(&barrier, NULL, 2); run_both(send, receive, NULL); }
