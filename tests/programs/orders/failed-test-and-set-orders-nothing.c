// verdict: false(no-data-race)
// today: unknown
// says: weaker than memory_order_seq_cst
#include "../concurrent.h"
static int flag, data;
static void* send(void* unused) { data = 1; __sync_lock_test_and_set(&flag, 1); return unused; }
static void* receive(void* unused) { return __sync_lock_test_and_set(&flag, 1) && data == 0 ? &data : unused; }
int main(void) { run_both(send, receive, NULL); }
