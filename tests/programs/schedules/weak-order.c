// options: --property unreach-call
// verdict: unknown
// says: weaker than memory_order_seq_cst
#include "../concurrent.h"
static atomic_int data, flag;
static void* send(void* unused) { atomic_store_explicit(&data, 1, memory_order_relaxed); atomic_store_explicit(&flag, 1, memory_order_relaxed); return unused; }
static void* receive(void* unused) { if (atomic_load_explicit(&flag, memory_order_relaxed)) assert(atomic_load_explicit(&data, memory_order_relaxed)); return unused; }
int main(void) { run_both(send, receive, NULL); }
