// options: --malloc-never-fails
// verdict: false(no-data-race)
// today: unknown
// says: may touch what another thread does
#include "../concurrent.h"
static void mark(struct node* n, int depth) { if (!n) return; if (depth > 1) n->data = 1; mark(n->next, depth + 1); }
static void* work(void* list) { mark(list, 0); return NULL; }
int main(void) { leave_it_to_proofs(); run_both(work, work, push(push(push(push(NULL))))); exit(0); }
